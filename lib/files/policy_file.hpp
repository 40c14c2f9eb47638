#pragma once

#include <string>

#include "policy/spec/policy.hpp"

namespace ownerguard::files {

/// Throws FileError with the line, the key, and the nearest valid spelling where there is one.
policy::Policy parse_policy(const std::string& text, const std::string& file);

}  // namespace ownerguard::files
