#include "engine/decisions.hpp"

#include "engine/inquiry.hpp"
#include "policy/declaration.hpp"
#include "policy/mutation.hpp"
#include "policy/repair.hpp"
#include "policy/validation.hpp"

namespace ownerguard::engine {

using async::Task;
using policy::Facts;
using policy::Policy;
using policy::Write;

Task<policy::Verdict> validate(Finder& finder, const Policy& policy, const Write& write, Timing timing) {
  return decide_with(finder, write.user, timing,
                     [&](Facts& facts) { return policy::validate(policy, write, facts); });
}

Task<policy::Plan> mutate(Finder& finder, const Policy& policy, const Write& write, Timing timing) {
  return decide_with(finder, write.user, timing,
                     [&](Facts& facts) { return policy::plan_mutation(policy, write, facts); });
}

Task<policy::Inspection> inspect(Finder& finder, const Policy& policy, const Write& stored, Timing timing) {
  return decide_with(finder, stored.user, timing,
                     [&](Facts& facts) { return policy::inspect(policy, stored, facts); });
}

Task<Repair> repair(Finder& finder, const Policy& policy, const Write& stored, Mending mending,
                    Timing timing) {
  const bool fill =
      mending == Mending::everything ||
      !policy::find_declaration(policy, stored, stored.object, stored.object.owners).needs_rights();
  return decide_with(finder, stored.user, timing, [&, mending, fill](Facts& facts) -> Repair {
    if (mending == Mending::undo) {
      return {.plan = policy::plan_undo(stored, facts)};
    }
    return {policy::plan_repair(policy, stored, fill, facts),
            policy::collector_will_act(stored.object, facts)};
  });
}

}  // namespace ownerguard::engine
