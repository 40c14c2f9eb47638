// The collector does nothing with an object until it can map every reference to a served resource. Once the
// kind is installed it looks again, finds no owner with the old uid, and deletes the object.

#include <fmt/core.h>

#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy::rules {
namespace {

std::optional<Explanation> check(const JudgedEntry& entry) {
  const auto* unserved = entry.owner().as<KindNotServed>();
  if (unserved == nullptr) {
    return std::nullopt;
  }
  const kube::OwnerReference& reference = entry.reference();
  const std::string it = this_object(entry.object());
  Explanation explanation{
      .problem = fmt::format("{} in {}, which is not served.", entry_names(entry),
                             text::quote(reference.api_version)),
  };
  if (unserved->likely_meant) {
    explanation.consequence =
        fmt::format("Kubernetes would never collect {}{}.", it,
                    reference.blocks_deletion() ? ", and the owner's foreground deletion would hang" : "");
    explanation.fix = write_instead(*unserved->likely_meant) +
                      " if the owner still has this uid. Otherwise remove the reference.";
  } else {
    explanation.consequence = fmt::format(
        "Kubernetes would keep {} for now, but would delete it once that API is installed, because no new "
        "owner can have this uid{}.",
        it, entry.dependent.references().size() > 1 ? ", unless another of its owners exists" : "");
    explanation.fix = "Remove the reference before you install that API.";
  }
  return explanation;
}

}  // namespace

constinit const Rule unresolvable_owner{
    .id = "unresolvable-owner",
    .summary = "The owner's apiVersion and kind are not served.",
    .default_action = Action::warn,
    .allowed_actions = any_action,
    .check = check,
};

}  // namespace ownerguard::policy::rules
