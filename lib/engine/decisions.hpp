#pragma once

#include "engine/finder.hpp"
#include "policy/inspection.hpp"
#include "policy/plan.hpp"
#include "policy/policy.hpp"

/// The policy's decisions, with their lookups done. Arguments must outlive the task.
namespace ownerguard::engine {

async::Task<policy::Verdict> validate(Finder& finder, const policy::Policy& policy,
                                      const policy::Write& write, Timing timing);
async::Task<policy::Plan> mutate(Finder& finder, const policy::Policy& policy, const policy::Write& write,
                                 Timing timing);
async::Task<policy::Inspection> inspect(Finder& finder, const policy::Policy& policy,
                                        const policy::Write& stored, Timing timing);

enum class Mending : std::uint8_t {
  everything,
  rules_only,  ///< Not what annotations and marks declare: they would act with our rights, not their
               ///< writer's.
  undo,
};

struct Repair {
  policy::Plan plan;
  bool collector_will_act = false;
  std::vector<policy::Finding> found;     ///< What is wrong now.
  std::vector<policy::Finding> unmended;  ///< What would still be wrong after the plan.
};

async::Task<Repair> repair(Finder& finder, const policy::Policy& policy, const policy::Write& stored,
                           Mending mending, Timing timing);

}  // namespace ownerguard::engine
