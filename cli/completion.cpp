#include "completion.hpp"

#include <algorithm>
#include <sstream>

namespace ownerguard::cli {
namespace {

constexpr const char* offer_files = ":0\n";
constexpr const char* offer_no_files = ":4\n";

constexpr std::string_view bash_script = R"sh(_ownerguard() {
  mapfile -t COMPREPLY < <("${COMP_WORDS[0]}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}")
  [[ ${COMPREPLY[-1]} == :0 ]] && compopt -o default 2>/dev/null
  unset 'COMPREPLY[-1]'
}
complete -F _ownerguard ownerguard
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef ownerguard
_ownerguard() {
  local -a lines=("${(@f)$(ownerguard __complete "${(@)words[2,CURRENT]}")}")
  if [[ ${lines[-1]} == :0 ]]; then _files; else compadd -- "${(@)lines[1,-2]}"; fi
}
if [[ ${funcstack[1]} == _ownerguard ]]; then _ownerguard; else compdef _ownerguard ownerguard; fi
)sh";

constexpr std::string_view fish_script = R"sh(function __ownerguard
    set -l word (commandline -ct)
    set -l lines (ownerguard __complete (commandline -opc)[2..] "$word")
    if test $lines[-1] = :0
        __fish_complete_path "$word"
    else
        string match -v ':*' -- $lines
    end
end
complete -c ownerguard -f -a '(__ownerguard)'
)sh";

/// Each of the `|`-separated choices that starts with `typed`.
std::string offer(const std::string& choices, const std::string& typed) {
  std::string lines;
  std::istringstream list(choices);
  for (std::string choice; std::getline(list, choice, '|');) {
    if (choice.starts_with(typed)) {
      lines += choice + '\n';
    }
  }
  return lines;
}

}  // namespace

std::string complete(const Grammar& grammar, std::vector<std::string> words) {
  words.resize(std::max<std::size_t>(words.size(), 1));
  const std::string& typed = words.back();
  std::string lines;
  const auto command = grammar.find(words.front());
  if (words.size() == 1) {
    for (const auto& [name, flags] : grammar) {
      lines += offer(name, typed);
    }
  } else if (command != grammar.end()) {
    const auto flag = command->second.find(words[words.size() - 2]);
    const std::string takes = flag != command->second.end() ? flag->second : "";
    if (takes == "PATH") {
      return offer_files;
    }
    if (!takes.empty()) {
      return offer(takes.find('|') != std::string::npos ? takes : "", typed) + offer_no_files;
    }
    for (const auto& [name, choices] : command->second) {
      lines += offer(name.starts_with('-') ? name : choices, typed);
    }
  }
  return lines + offer_no_files;
}

std::string_view completion_script(std::string_view shell) {
  if (shell == "bash") {
    return bash_script;
  }
  return shell == "zsh" ? zsh_script : fish_script;
}

}  // namespace ownerguard::cli
