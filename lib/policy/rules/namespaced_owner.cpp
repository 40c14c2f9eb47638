// A cluster-scoped object has no namespace in which to look for a namespaced owner, so the collector never
// acts on it.

#include <fmt/core.h>

#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"

namespace ownerguard::policy::rules {
namespace {

std::optional<Explanation> check(const JudgedEntry& entry) {
  if (!entry.owner().is<OwnerNamespaced>()) {
    return std::nullopt;
  }
  return Explanation{
      .problem = fmt::format("{}, a namespaced kind, but {} is cluster-scoped.", entry_names(entry),
                             this_object(entry.object())),
      .consequence =
          entry.reference().blocks_deletion()
              ? "Kubernetes would never collect it, and the owner's foreground deletion would hang."
              : "Kubernetes would never collect it.",
      .fix = "Remove the reference, or name a cluster-scoped owner.",
  };
}

}  // namespace

constinit const Rule namespaced_owner{
    .id = "namespaced-owner",
    .summary = "A cluster-scoped object names a namespaced owner.",
    .default_action = Action::deny,
    .allowed_actions = any_action,
    .check = check,
};

}  // namespace ownerguard::policy::rules
