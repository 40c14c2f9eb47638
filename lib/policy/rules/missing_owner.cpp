// The collector reads the owner by kind and name and compares uids. A restored backup fails that test,
// because its owner was recreated with a new uid.

#include <fmt/core.h>

#include "kube/names.hpp"
#include "policy/controller/annotations.hpp"
#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy::rules {
namespace {

/// The API server refuses this before validation, so only `check` and the action `strip` meet it.
Explanation explain_missing_uid(const JudgedEntry& entry) {
  const kube::OwnerReference& reference = entry.reference();
  const std::string where = entry.annotations_count ? "" : ", and add this resource to annotatedResources";
  return {
      .problem = fmt::format("{}, and has no uid.", entry_names(entry)),
      .consequence = fmt::format("The API server would reject {}.", this_object(entry.object())),
      .fix = fmt::format("To have the uid filled in, replace the reference with the annotation {}: {}{}.",
                         controller_annotation, text::bare(qualified_kind(reference) + "/" + reference.name),
                         where),
  };
}

Explanation explain_wrong_kind(const JudgedEntry& entry, const ServedKind& actual) {
  return {
      .problem = fmt::format("{}, but that name and uid belong to {}.", entry_names(entry),
                             kube::describe(actual.kind, entry.reference().name)),
      .consequence = dangling_consequence(entry),
      .fix = write_instead(actual) + ".",
  };
}

std::optional<Explanation> check(const JudgedEntry& entry) {
  const auto* missing = entry.owner().as<OwnerMissing>();
  if (missing == nullptr || entry.names_itself()) {
    return std::nullopt;
  }
  if (entry.reference().uid.empty()) {
    return explain_missing_uid(entry);
  }
  if (missing->actual_kind) {
    return explain_wrong_kind(entry, *missing->actual_kind);
  }
  // One text for "no such name" and "another uid", so that a refusal does not reveal which names exist.
  return Explanation{
      .problem = fmt::format("{}, which does not exist here or has another uid.", entry_names(entry)),
      .consequence = dangling_consequence(entry),
      .fix = "Remove the reference, or give the owner's current kind, name and uid.",
  };
}

}  // namespace

constinit const Rule missing_owner{
    .id = "missing-owner",
    .summary = "The owner does not exist, or has another uid.",
    .default_action = Action::deny,
    .allowed_actions = any_action,
    .check = check,
};

}  // namespace ownerguard::policy::rules
