#pragma once

#include <boost/system/result.hpp>
#include <string>
#include <vector>

#include "async/task.hpp"

namespace ownerguard::async {

struct Command {
  std::vector<std::string> words;                                ///< The first is looked for on PATH.
  std::vector<std::pair<std::string, std::string>> environment;  ///< Added to our own.
  bool shares_input = false;                                     ///< Otherwise it reads /dev/null.
};

struct CommandFailure {
  std::string what;  ///< Completes a sentence that starts with the command's name.
  bool started = true;
};

using CommandResult = boost::system::result<std::string, CommandFailure>;

/// Runs a program without blocking the loop, and returns the first MiB that it prints. It is killed at the
/// deadline, or if the task is cancelled.
Task<CommandResult> output_of(const Command& command, Time deadline);

}  // namespace ownerguard::async
