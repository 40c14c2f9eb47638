// The API server merges two entries only if they are identical, and the collector removes entries by uid:
// when one of them is wrong, the sound one goes with it.

#include <fmt/core.h>

#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"

namespace ownerguard::policy::rules {
namespace {

std::optional<Explanation> check(const JudgedEntry& entry) {
  if (entry.best_with_same_uid == entry.position || entry.reference().uid.empty()) {
    return std::nullopt;
  }
  return Explanation{
      .problem =
          fmt::format("{} with the same uid as entry {}.", entry_names(entry), entry.best_with_same_uid),
      .consequence =
          dangles(entry.owner())
              ? dangling_consequence(entry)
              : "Kubernetes would store both entries, and a patch by uid could not tell them apart.",
      .fix = "List each owner once.",
  };
}

}  // namespace

constinit const Rule duplicate_owner{
    .id = "duplicate-owner",
    .summary = "One uid is listed twice.",
    .default_action = Action::warn,
    .allowed_actions = any_action,
    .check = check,
};

}  // namespace ownerguard::policy::rules
