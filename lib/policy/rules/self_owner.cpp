// An object that owns itself always has a living owner, so it outlasts all its real ones.

#include <fmt/core.h>

#include <optional>

#include "policy/rules/phrases.hpp"
#include "policy/rules/reference_rules.hpp"

namespace ownerguard::policy::rules {

std::optional<Explanation> self_owner(Survey& survey, std::size_t position) {
  if (!survey.names_itself(position)) {
    return std::nullopt;
  }
  Explanation explanation{
      .problem =
          fmt::format("{}, which is {} itself.", entry_names(survey, position), this_object(survey.object())),
      .consequence = "Kubernetes would never collect it.",
      .fix = "Remove the reference.",
  };
  if (survey.fact(position).dangles()) {
    explanation.consequence = "The uid is not its own, so " + dangling_consequence(survey, position);
  } else if (survey.reference(position).blocks_deletion()) {
    explanation.consequence = "Kubernetes would never collect it, and its foreground deletion would hang.";
  }
  return explanation;
}

}  // namespace ownerguard::policy::rules
