// A reference has no namespace: the collector looks for the owner in the dependent's own. An owner anywhere
// else counts as deleted, which is how a Secret copied with its owner attached vanishes.

#include <fmt/core.h>

#include "policy/controller/annotations.hpp"
#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy::rules {
namespace {

std::optional<Explanation> check(const JudgedEntry& entry) {
  const auto* elsewhere = entry.owner().as<OwnerElsewhere>();
  if (elsewhere == nullptr) {
    return std::nullopt;
  }
  const std::string how = entry.annotations_count
                              ? fmt::format("with the annotation {}", controller_annotation)
                              : "or at cluster scope";
  return Explanation{
      .problem = fmt::format("{}, which is in namespace {}.", entry_names(entry), text::quote(elsewhere->ns)),
      .consequence = dangling_consequence(entry),
      .fix = fmt::format("Remove the reference, or name an owner in {} {}.", text::quote(entry.object().ns),
                         how),
  };
}

}  // namespace

constinit const Rule cross_namespace_owner{
    .id = "cross-namespace-owner",
    .summary = "The owner is in another namespace.",
    .default_action = Action::deny,
    .allowed_actions = any_action,
    .check = check,
};

}  // namespace ownerguard::policy::rules
