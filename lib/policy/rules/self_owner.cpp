// An object that owns itself always has a living owner, so it outlasts all its real ones.

#include <fmt/core.h>

#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"

namespace ownerguard::policy::rules {
namespace {

std::optional<Explanation> check(const JudgedEntry& entry) {
  if (!entry.names_itself()) {
    return std::nullopt;
  }
  Explanation explanation{
      .problem = fmt::format("{}, which is {} itself.", entry_names(entry), this_object(entry.object())),
      .consequence = "Kubernetes would never collect it.",
      .fix = "Remove the reference.",
  };
  if (dangles(entry.owner())) {
    explanation.consequence = "The uid is not its own, so " + dangling_consequence(entry);
  } else if (entry.reference().blocks_deletion()) {
    explanation.consequence = "Kubernetes would never collect it, and its foreground deletion would hang.";
  }
  return explanation;
}

}  // namespace

constinit const Rule self_owner{
    .id = "self-owner",
    .summary = "The object names itself as its owner.",
    .default_action = Action::deny,
    .allowed_actions = any_action,
    .check = check,
};

}  // namespace ownerguard::policy::rules
