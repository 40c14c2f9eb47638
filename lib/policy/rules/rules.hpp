#pragma once

#include <array>

#include "policy/rules/rule.hpp"

/// Each rule is defined in the file of its name. docs/development.md says how to add one.
namespace ownerguard::policy::rules {

extern const Rule cross_namespace_owner, namespaced_owner, missing_owner, self_owner, unresolvable_owner,
    duplicate_owner, contested_object, missing_controller, wrong_controller;

/// In the order in which findings are reported.
inline constexpr std::array all{
    &cross_namespace_owner, &namespaced_owner, &missing_owner,      &self_owner,       &unresolvable_owner,
    &duplicate_owner,       &contested_object, &missing_controller, &wrong_controller,
};

}  // namespace ownerguard::policy::rules
