#pragma once

#include <string>

namespace ownerguard::text {

/// Reads a whole file or pipe. Throws an error that names the path and the cause.
std::string read_file(const std::string& path);
std::string read_standard_input();

}  // namespace ownerguard::text
