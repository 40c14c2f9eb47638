#pragma once

#include <map>
#include <string>
#include <vector>

namespace ownerguard::cli {

/// For each command, each flag or positional argument and what it takes: nothing, `PATH`, `a|b`, or other
/// text.
using Grammar = std::map<std::string, std::map<std::string, std::string>>;

/// The candidates for the last of `words`, one a line, then a directive: the format that kubectl asks of
/// plugins.
std::string complete(const Grammar& grammar, std::vector<std::string> words);

/// The script asks `ownerguard __complete` for candidates, so it need not change when the flags do.
std::string_view completion_script(std::string_view shell);

}  // namespace ownerguard::cli
