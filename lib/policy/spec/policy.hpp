#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "policy/rules/rule.hpp"
#include "policy/spec/match.hpp"
#include "policy/spec/name_template.hpp"
#include "policy/write.hpp"

namespace ownerguard::policy {

/// One `actions:` map of the policy file.
using ActionOverrides = std::map<const Rule*, Action>;

/// The action for each rule, on one write. It refers to the policy that it came from.
class Actions {
 public:
  Actions(const ActionOverrides& exception, const ActionOverrides& general)
      : exception_(exception), general_(general) {}

  Action of(const Rule& rule) const;
  bool any_strip() const;

  /// For a caller that cannot remove a reference, such as the validating hook.
  Actions with_strip_as_deny() const;

 private:
  const ActionOverrides& exception_;
  const ActionOverrides& general_;
  Action strip_ = Action::strip;
};

struct Exception {
  Match match;
  ActionOverrides actions;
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

/// The policy file, as values.
struct Policy {
  ActionOverrides actions;
  std::vector<Exception> exceptions;
  std::vector<ControllerRule> controllers;
  std::vector<std::string> annotated_resources{"secrets", "configmaps"};

  /// False if no file was given. A command that runs without one cannot tell whether the webhook's policy
  /// still has the rule that filled an object.
  bool from_file = false;

  /// `actions`, overridden by the first exception that matches.
  Actions actions_for(const Write& write) const;

  /// Whether our annotations declare a controller on the resource that is written.
  bool honours_annotations(const Write& write) const;
};

}  // namespace ownerguard::policy
