#pragma once

#include <string>

#include "policy/controller/mismatch.hpp"
#include "policy/rules/judged_entry.hpp"

/// Wording that several rules share.
namespace ownerguard::policy::rules {

/// `metadata.ownerReferences[0] names ConfigMap "settings"`
std::string entry_names(const JudgedEntry& entry);

/// `this Secret`
std::string this_object(const kube::Object& object);

/// What the collector would do about an entry whose owner it cannot find.
std::string dangling_consequence(const JudgedEntry& entry);

/// `Write apiVersion "apps/v1" and kind "Deployment"`
std::string write_instead(const ServedKind& served);

/// How the object can get its declared controller, or why it cannot.
std::string how_to_fill(const DeclaredController& declared);

}  // namespace ownerguard::policy::rules
