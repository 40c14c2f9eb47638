#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "kube/outcomes.hpp"
#include "policy/rules/rule.hpp"

namespace ownerguard::policy {

struct Finding {
  const Rule* rule = nullptr;
  Action action = Action::warn;
  std::optional<std::size_t> reference;  ///< The position in ownerReferences, if one entry is at fault.
  Explanation explanation;

  std::string message() const {
    return std::string(rule->id) + ": " + explanation.problem + " " + explanation.consequence + " " +
           explanation.fix;
  }
};

/// The warning for something that could not be looked up.
inline std::string unchecked_warning(const std::string& what) {
  return "unchecked-owner: " + what + ".";
}

struct Verdict {
  std::vector<Finding> findings;
  std::vector<std::string> unchecked;        ///< A warning for each reference that could not be checked.
  std::vector<std::string> warnings;         ///< About annotations that have no effect.
  std::optional<kube::Unavailable> failure;  ///< Set if a failed lookup hides whether to deny.

  bool denied() const { return std::ranges::count(findings, Action::deny, &Finding::action) > 0; }
};

}  // namespace ownerguard::policy
