#include "engine/decisions.hpp"

#include "engine/deferred_facts.hpp"
#include "policy/mutation.hpp"
#include "policy/validation.hpp"

namespace ownerguard::engine {

using async::Task;
using policy::Facts;
using policy::Policy;
using policy::Write;

namespace {

Write after(const policy::Plan& plan, Write stored) {
  plan.apply_to(stored.object);
  stored.old = stored.object;
  return stored;
}

}  // namespace

Task<policy::Verdict> validate(Resolver& resolver, const Policy& policy, const Write& write, Timing timing) {
  return decide_with(resolver, write.user, timing,
                     [&](Facts& facts) { return policy::validate(policy, write, facts); });
}

Task<policy::Planned> mutate(Resolver& resolver, const Policy& policy, const Write& write, Timing timing) {
  return decide_with(resolver, write.user, timing,
                     [&](Facts& facts) { return policy::plan_mutation(policy, write, facts); });
}

Task<policy::AuditResult> audit(Resolver& resolver, const Policy& policy, const Write& stored,
                                Timing timing) {
  return decide_with(resolver, stored.user, timing,
                     [&](Facts& facts) { return policy::audit(policy, stored, facts); });
}

Task<RepairDecision> repair(Resolver& resolver, const Policy& policy, const Write& stored,
                            const policy::RepairOptions& options, Timing timing) {
  return decide_with(resolver, stored.user, timing, [&](Facts& facts) {
    RepairDecision decision{.plan = policy::plan_repair(policy, stored, options, facts)};
    if (!options.undo) {
      decision.before = policy::audit(policy, stored, facts, options.purpose());
      const auto* plan = decision.plan.as<policy::Plan>();
      decision.remaining =
          plan != nullptr && plan->changes()
              ? policy::audit(policy, after(*plan, stored), facts, options.purpose()).verdict.findings
              : decision.before.verdict.findings;
    }
    return decision;
  });
}

}  // namespace ownerguard::engine
