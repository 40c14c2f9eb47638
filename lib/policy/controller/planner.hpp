#pragma once

#include "policy/controller/request.hpp"
#include "policy/facts.hpp"
#include "policy/plan.hpp"

namespace ownerguard::policy {

/// Continues `plan`, so that the object has its declared controller wherever that is safe, and no reference
/// of ours that it does not declare.
Planned plan_controller(const Policy& policy, const Write& write, Purpose purpose, Plan plan, Facts& facts);

}  // namespace ownerguard::policy
