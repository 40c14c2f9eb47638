#pragma once

#include "engine/resolver.hpp"
#include "policy/audit.hpp"
#include "policy/repair.hpp"

/// The policy's decisions, with their lookups done. Arguments must outlive the task.
namespace ownerguard::engine {

async::Task<policy::Verdict> validate(Resolver& resolver, const policy::Policy& policy,
                                      const policy::Write& write, Timing timing);
async::Task<policy::Planned> mutate(Resolver& resolver, const policy::Policy& policy,
                                    const policy::Write& write, Timing timing);
async::Task<policy::AuditResult> audit(Resolver& resolver, const policy::Policy& policy,
                                       const policy::Write& stored, Timing timing);

struct RepairDecision {
  policy::RepairPlan plan;
  policy::AuditResult before;              ///< Empty for an undo, which judges nothing.
  std::vector<policy::Finding> remaining;  ///< What would still be wrong after the plan.
};

async::Task<RepairDecision> repair(Resolver& resolver, const policy::Policy& policy,
                                   const policy::Write& stored, const policy::RepairOptions& options,
                                   Timing timing);

}  // namespace ownerguard::engine
