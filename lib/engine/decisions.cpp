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

namespace {

std::vector<policy::Finding> in_scope(policy::Verdict verdict, bool fill) {
  std::erase_if(verdict.findings,
                [&](const policy::Finding& finding) { return !fill && !finding.reference; });
  return std::move(verdict.findings);
}

Write mended(Write stored, const policy::Plan& plan) {
  plan.apply_to(stored.object);
  stored.old = stored.object;
  return stored;
}

}  // namespace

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
    Repair repair{.plan = policy::plan_repair(policy, stored, fill, facts)};
    policy::Inspection before = policy::inspect(policy, stored, facts);
    repair.collector_will_act = before.collector_will_act;
    if (!repair.plan.changes() && repair.plan.undecided.empty()) {
      const policy::Verdict& verdict = before.verdict;
      repair.plan.undecided = verdict.notes.empty() ? verdict.undecided : verdict.notes.front();
    }
    repair.found = in_scope(std::move(before.verdict), fill);
    repair.unmended =
        repair.plan.changes()
            ? in_scope(policy::inspect(policy, mended(stored, repair.plan), facts).verdict, fill)
            : repair.found;
    return repair;
  });
}

}  // namespace ownerguard::engine
