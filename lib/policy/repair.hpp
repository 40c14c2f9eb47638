#pragma once

#include "policy/controller/request.hpp"
#include "policy/facts.hpp"
#include "policy/plan.hpp"
#include "policy/spec/policy.hpp"

/// Plans for stored objects. None leaves an object in a state for which the collector would delete it.
namespace ownerguard::policy {

struct RepairOptions {
  bool undo = false;        ///< Take out what ownerguard.dev/filled records, and do nothing else.
  bool rules_only = false;  ///< Attach nothing that an annotation or a copier's mark declares.
  bool rescue = false;      ///< Also change objects that the collector is due to delete.

  Purpose purpose() const { return rules_only ? Purpose::repair_rules_only : Purpose::repair; }
};

/// There is a change to make, and it is not safe to make it.
struct Unsafe {
  std::string reason;
};

using RepairPlan = kube::OneOf<Unavailable, Unsafe, Plan>;

/// Corrects unserved apiVersions, removes references that are provably bad, and makes the controller follow
/// its declaration.
RepairPlan plan_repair(const Policy& policy, const Write& stored, const RepairOptions& options, Facts& facts);

}  // namespace ownerguard::policy
