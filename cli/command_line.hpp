#pragma once

#include <string>
#include <vector>

#include "options.hpp"

namespace ownerguard::cli {

/// Parses the arguments and runs the command that they name. Throws if that cannot run or finish.
Exit run_command_line(std::vector<std::string> arguments);

}  // namespace ownerguard::cli
