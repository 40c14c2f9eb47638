#pragma once

#include "policy/facts.hpp"
#include "policy/plan.hpp"
#include "policy/spec/policy.hpp"

namespace ownerguard::policy {

/// What the mutating hook does to a write: strip what the policy strips, then make the controller follow
/// its declaration.
Planned plan_mutation(const Policy& policy, const Write& write, Facts& facts);

}  // namespace ownerguard::policy
