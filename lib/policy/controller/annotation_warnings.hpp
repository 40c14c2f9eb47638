#pragma once

#include <string>
#include <vector>

#include "policy/spec/policy.hpp"

namespace ownerguard::policy {

/// A warning for each `ownerguard.dev/` annotation that the write adds or changes and that has no effect:
/// an unknown key, or a declaration outside `annotatedResources`. It needs no lookup.
std::vector<std::string> warn_of_ineffective_annotations(const Policy& policy, const Write& write);

}  // namespace ownerguard::policy
