// A cluster-scoped object has no namespace in which to look for a namespaced owner, so the collector gives
// up on it for good.

#include <fmt/core.h>

#include <optional>

#include "policy/rules/phrases.hpp"
#include "policy/rules/reference_rules.hpp"

namespace ownerguard::policy::rules {

std::optional<Explanation> namespaced_owner(Survey& survey, std::size_t position) {
  if (survey.fact(position).state != OwnerFact::State::namespaced) {
    return std::nullopt;
  }
  return Explanation{
      .problem = fmt::format("{}, a namespaced kind, but {} is cluster-scoped.",
                             entry_names(survey, position), this_object(survey.object())),
      .consequence =
          survey.reference(position).blocks_deletion()
              ? "Kubernetes would never collect it, and the owner's foreground deletion would hang."
              : "Kubernetes would never collect it.",
      .fix = "Remove the reference, or name a cluster-scoped owner.",
  };
}

}  // namespace ownerguard::policy::rules
