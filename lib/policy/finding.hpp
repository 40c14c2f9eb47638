#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "policy/rule.hpp"

namespace ownerguard::policy {

/// Three sentences: what is wrong, what Kubernetes would do about it, and the fix.
struct Explanation {
  std::string problem;
  std::string consequence;
  std::string fix;
};

struct Finding {
  Rule rule = Rule::missing_owner;
  Action action = Action::warn;
  std::optional<std::size_t> reference;  ///< The position in ownerReferences, if one entry is at fault.
  Explanation explanation;

  std::string message() const {
    return std::string(id_of(rule)) + ": " + explanation.problem + " " + explanation.consequence + " " +
           explanation.fix;
  }
};

/// The warning for something that could not be looked up.
inline std::string unchecked_note(const std::string& what) {
  return "unchecked-owner: " + what + ".";
}

struct Verdict {
  std::vector<Finding> findings;   ///< Each to deny or to warn of.
  std::vector<std::string> notes;  ///< The references that could not be checked, and why.
  std::string undecided;           ///< If not empty, a passing failure hides whether to deny.

  bool denied() const { return std::ranges::count(findings, Action::deny, &Finding::action) > 0; }
};

}  // namespace ownerguard::policy
