#pragma once

#include "policy/facts.hpp"
#include "policy/plan.hpp"
#include "policy/policy.hpp"

namespace ownerguard::policy {

/// Carries `plan` on, so that the object ends with its declared controller wherever that is safe.
void plan_controller(const Policy& policy, const Write& write, Facts& facts, Plan& plan);

}  // namespace ownerguard::policy
