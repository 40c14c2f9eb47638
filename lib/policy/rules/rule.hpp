#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "kube/object.hpp"
#include "kube/one_of.hpp"
#include "policy/spec/action.hpp"

namespace ownerguard::policy {

struct ControllerMismatch;
struct JudgedEntry;
struct Write;

/// Three sentences: what is wrong, what Kubernetes would do about it, and the fix.
struct Explanation {
  std::string problem;
  std::string consequence;
  std::string fix;
};

/// Judges one entry of ownerReferences: a new one in a write, and every one in an audit.
using EntryCheck = std::optional<Explanation> (*)(const JudgedEntry&);

/// Judges a write as a whole. An audit has no write, and skips these.
using WriteCheck = std::optional<Explanation> (*)(const Write&);

/// Judges a stored object whose controller is not as declared. Only an audit runs these.
using ControllerCheck = std::optional<Explanation> (*)(const kube::Object&, const ControllerMismatch&);

inline constexpr std::array any_action{Action::deny, Action::warn, Action::ignore, Action::strip};

/// For a rule that faults no one entry, so that there is nothing to strip.
inline constexpr std::array any_action_but_strip{Action::deny, Action::warn, Action::ignore};

/// All that the rest of the program knows about a rule.
struct Rule {
  std::string_view id;
  std::string_view summary;
  Action default_action;
  std::span<const Action> allowed_actions;
  kube::OneOf<EntryCheck, WriteCheck, ControllerCheck> check;

  bool allows(Action action) const { return std::ranges::count(allowed_actions, action) > 0; }
};

}  // namespace ownerguard::policy
