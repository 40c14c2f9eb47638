#pragma once

#include "policy/facts.hpp"
#include "policy/plan.hpp"
#include "policy/policy.hpp"

namespace ownerguard::policy {

/// What the mutating hook does to a write: strip what the policy strips, then fill in the controller.
Plan plan_mutation(const Policy& policy, const Write& write, Facts& facts);

}  // namespace ownerguard::policy
