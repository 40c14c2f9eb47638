#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "policy/match.hpp"
#include "policy/name_template.hpp"
#include "policy/rule.hpp"
#include "policy/write.hpp"

namespace ownerguard::policy {

/// An action for some of the rules.
class Actions {
 public:
  void set(Rule rule, Action action) { chosen_.at(static_cast<std::size_t>(rule)) = action; }
  void override_with(const Actions& other);

  /// The chosen action, or the rule's default.
  Action of(Rule rule) const;
  bool any_strip() const;

 private:
  std::array<std::optional<Action>, rule_ids.size()> chosen_;
};

struct Exception {
  Match match;
  Actions actions;
};

/// One entry under `controllers:`.
struct ControllerRule {
  enum class Method : std::uint8_t { owner, promote, inherit };

  std::string name;
  Match match;
  Method method = Method::owner;
  std::string kind;  ///< `Kind[.group]`, for owner and promote.
  NameTemplate owner_name;
  bool replace = false;
};

/// The policy file, as values. Empty, it is the default policy.
struct Policy {
  Actions actions;
  std::vector<Exception> exceptions;
  std::vector<ControllerRule> controllers;

  /// `actions`, overridden by the first exception that matches.
  Actions actions_for(const Write& write) const;
};

}  // namespace ownerguard::policy
