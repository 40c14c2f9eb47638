// The API server merges two entries only if they are identical, and the collector removes entries by uid:
// when one of them is wrong, the sound one goes with it.

#include <fmt/core.h>

#include <optional>

#include "policy/rules/phrases.hpp"
#include "policy/rules/reference_rules.hpp"

namespace ownerguard::policy::rules {

std::optional<Explanation> duplicate_owner(Survey& survey, std::size_t position) {
  const std::size_t twin = survey.representative(position);
  if (twin == position) {
    return std::nullopt;
  }
  return Explanation{
      .problem = fmt::format("{} with the same uid as entry {}.", entry_names(survey, position), twin),
      .consequence =
          survey.fact(position).dangles()
              ? dangling_consequence(survey, position)
              : "Kubernetes would store both entries, and a patch by uid could not tell them apart.",
      .fix = "List each owner once.",
  };
}

}  // namespace ownerguard::policy::rules
