#pragma once

#include <string>
#include <vector>

#include "commands/options.hpp"

namespace ownerguard {

/// Parses the arguments and runs the command that they name. Throws what stops it.
commands::Exit run_command_line(std::vector<std::string> arguments);

}  // namespace ownerguard
