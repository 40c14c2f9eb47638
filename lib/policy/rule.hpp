#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ownerguard::policy {

enum class Rule : std::uint8_t {
  cross_namespace_owner,
  namespaced_owner,
  missing_owner,
  self_owner,
  unresolvable_owner,
  duplicate_owner,
  contested_object,
  missing_controller,
  wrong_controller,
};

inline constexpr std::array<std::string_view, 9> rule_ids{
    "cross-namespace-owner", "namespaced-owner", "missing-owner",    "self-owner",
    "unresolvable-owner",    "duplicate-owner",  "contested-object", "missing-controller",
    "wrong-controller",
};

inline constexpr std::array<std::string_view, rule_ids.size()> rule_summaries{
    "The owner is in another namespace.",
    "A cluster-scoped object names a namespaced owner.",
    "The owner does not exist, or has another uid.",
    "The object names itself as its owner.",
    "The owner's apiVersion and kind are not served.",
    "One uid is listed twice.",
    "Two owners are fighting over the object.",
    "The object lacks its declared controller.",
    "The object's controller is not the declared one.",
};

enum class Action : std::uint8_t { deny, warn, ignore, strip };

inline constexpr std::array<std::string_view, 4> action_names{"deny", "warn", "ignore", "strip"};

constexpr std::string_view id_of(Rule rule) {
  return rule_ids.at(static_cast<std::size_t>(rule));
}

constexpr std::string_view name_of(Action action) {
  return action_names.at(static_cast<std::size_t>(action));
}

constexpr Action default_action(Rule rule) {
  return rule <= Rule::self_owner ? Action::deny : Action::warn;
}

/// Whether the rule faults one entry of ownerReferences, which `strip` could then remove.
constexpr bool concerns_one_reference(Rule rule) {
  return rule <= Rule::duplicate_owner;
}

}  // namespace ownerguard::policy
