#pragma once

#include <string>

#include "policy/survey.hpp"

/// Wording that several rules share.
namespace ownerguard::policy::rules {

/// `metadata.ownerReferences[0] names ConfigMap "settings"`
std::string entry_names(const Survey& survey, std::size_t position);

/// `this Secret`
std::string this_object(const kube::Object& object);

/// What the collector would do about an entry whose owner it cannot find.
std::string dangling_consequence(Survey& survey, std::size_t position);

}  // namespace ownerguard::policy::rules
