// The collector reads the owner by kind and name and compares uids. A restored backup fails that test,
// because its owner was recreated with a new uid.

#include <fmt/core.h>

#include <optional>

#include "policy/rules/phrases.hpp"
#include "policy/rules/reference_rules.hpp"

namespace ownerguard::policy::rules {

std::optional<Explanation> missing_owner(Survey& survey, std::size_t position) {
  if (survey.fact(position).state != OwnerFact::State::absent || survey.names_itself(position)) {
    return std::nullopt;
  }
  // One text for "no such name" and "another uid", so that a refusal does not reveal which names exist.
  return Explanation{
      .problem =
          fmt::format("{}, which does not exist here or has another uid.", entry_names(survey, position)),
      .consequence = dangling_consequence(survey, position),
      .fix = "Remove the reference, or give the owner's current kind, name and uid.",
  };
}

}  // namespace ownerguard::policy::rules
