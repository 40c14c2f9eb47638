// A reference has no namespace: the collector looks for the owner in the dependent's own. An owner anywhere
// else counts as deleted, which is how a Secret copied with its owner attached vanishes.

#include <fmt/core.h>

#include <optional>

#include "policy/annotations.hpp"
#include "policy/rules/phrases.hpp"
#include "policy/rules/reference_rules.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy::rules {

std::optional<Explanation> cross_namespace_owner(Survey& survey, std::size_t position) {
  const OwnerFact& owner = survey.fact(position);
  if (owner.state != OwnerFact::State::elsewhere) {
    return std::nullopt;
  }
  const kube::Object& object = survey.object();
  return Explanation{
      .problem = fmt::format("{}, which is in namespace {}.", entry_names(survey, position),
                             text::quote(owner.other_namespace)),
      .consequence = dangling_consequence(survey, position),
      .fix =
          fmt::format("Remove the reference, or name an owner in {} {}.", text::quote(object.ns),
                      takes_annotations(object) ? fmt::format("with the annotation {}", controller_annotation)
                                                : "or at cluster scope"),
  };
}

}  // namespace ownerguard::policy::rules
