#pragma once

#include "policy/facts.hpp"
#include "policy/plan.hpp"
#include "policy/policy.hpp"

/// Plans for stored objects. Neither leaves an object in a state for which the collector would delete it.
namespace ownerguard::policy {

/// Corrects unserved apiVersions, removes provably bad references, and if `fill`, fills in the controller.
Plan plan_repair(const Policy& policy, const Write& stored, bool fill, Facts& facts);

/// Takes out what ownerguard.dev/filled records, and puts back what that displaced.
Plan plan_undo(const Write& stored, Facts& facts);

}  // namespace ownerguard::policy
