#pragma once

#include <optional>

#include "policy/finding.hpp"
#include "policy/survey.hpp"

/// The rules that judge one entry of ownerReferences. Each explains the fault, or returns nothing.
namespace ownerguard::policy::rules {

std::optional<Explanation> cross_namespace_owner(Survey& survey, std::size_t position);
std::optional<Explanation> namespaced_owner(Survey& survey, std::size_t position);
std::optional<Explanation> missing_owner(Survey& survey, std::size_t position);
std::optional<Explanation> self_owner(Survey& survey, std::size_t position);
std::optional<Explanation> unresolvable_owner(Survey& survey, std::size_t position);
std::optional<Explanation> duplicate_owner(Survey& survey, std::size_t position);

}  // namespace ownerguard::policy::rules
