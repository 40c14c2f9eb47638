// The collector does nothing with an object until it can map every reference to a served resource. This
// only warns by default: in a restore, the CRD may simply come later.

#include <fmt/core.h>

#include <optional>

#include "policy/rules/phrases.hpp"
#include "policy/rules/reference_rules.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy::rules {

std::optional<Explanation> unresolvable_owner(Survey& survey, std::size_t position) {
  const OwnerFact& owner = survey.fact(position);
  if (owner.state != OwnerFact::State::unresolvable) {
    return std::nullopt;
  }
  const kube::OwnerReference& reference = survey.reference(position);
  return Explanation{
      .problem = fmt::format("{} in {}, which is not served.", entry_names(survey, position),
                             text::quote(reference.api_version)),
      .consequence =
          fmt::format("Kubernetes would never collect {}{}.", this_object(survey.object()),
                      reference.blocks_deletion() ? ", and the owner's foreground deletion would hang" : ""),
      .fix = owner.served_kind.empty()
                 ? "Install that API, or remove the reference."
                 : fmt::format("Write apiVersion {} and kind {}.", text::quote(owner.served_api_version),
                               text::quote(owner.served_kind)),
  };
}

}  // namespace ownerguard::policy::rules
