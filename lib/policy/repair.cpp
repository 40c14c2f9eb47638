#include "policy/repair.hpp"

#include "policy/controller/planner.hpp"
#include "policy/controller/undo.hpp"
#include "policy/gc/ancestry.hpp"
#include "policy/rules/rules.hpp"
#include "policy/validation.hpp"

namespace ownerguard::policy {
namespace {

/// Corrects each unserved apiVersion and kind, if the same uid is alive under the ones that were meant.
Planned correct_spellings(const kube::Object& object, Facts& facts) {
  Plan plan(object);
  for (kube::OwnerReference& reference : plan.after.references) {
    const OwnerStatus status = facts.owner(reference, object.ns);
    const auto* unserved = status.as<KindNotServed>();
    if (unserved == nullptr || !unserved->likely_meant) {
      continue;
    }
    kube::OwnerReference corrected = reference;
    corrected.api_version = unserved->likely_meant->api_version;
    corrected.kind = unserved->likely_meant->kind;
    const OwnerStatus served = facts.owner(corrected, object.ns);
    if (const auto* failure = served.as<Unavailable>()) {
      return Unavailable{lookup_failed(describe(corrected), failure->reason)};
    }
    if (is_living(served)) {
      reference = std::move(corrected);
    }
  }
  return plan;
}

Planned mend(const Policy& policy, const Write& stored, Purpose purpose, Facts& facts) {
  const Actions actions = policy.actions_for(stored);
  Planned planned = actions.of(rules::unresolvable_owner) == Action::ignore
                        ? Plan(stored.object)
                        : correct_spellings(stored.object, facts);
  Plan* plan = planned.as<Plan>();
  if (plan == nullptr) {
    return planned;
  }
  Verdict verdict = judge_references(policy, actions, stored, plan->after.references, {}, facts);
  if (verdict.failure) {
    return *verdict.failure;
  }
  // An unserved kind proves nothing: its CRD may be on its way back.
  std::erase_if(verdict.findings,
                [](const Finding& finding) { return finding.rule == &rules::unresolvable_owner; });
  plan->remove(std::move(verdict.findings));

  const bool controlled = find_controller(plan->after.references) != nullptr;
  if (actions.of(controlled ? rules::wrong_controller : rules::missing_controller) == Action::ignore) {
    return planned;
  }
  return plan_controller(policy, stored, purpose, std::move(*plan), facts);
}

/// Whether the object would be deleted as its writer or its declaration intends. A reference of ours that
/// is no longer declared is nobody's intention, so it does not count.
gc::Outlook intended_outlook(const Policy& policy, const Write& stored, Facts& facts) {
  const kube::Object& object = stored.object;
  kube::OwnerReferences references = object.owners;
  const Planned planned = plan_controller(policy, stored, Purpose::repair_rules_only, Plan(object), facts);
  if (const Plan* plan = planned.as<Plan>();
      plan != nullptr && plan->mismatch && plan->mismatch->undeclared) {
    std::erase(references, *plan->mismatch->undeclared);
  }
  return gc::predict_outlook(object, references, facts);
}

RepairPlan if_safe(const Policy& policy, const Write& stored, Plan plan, bool rescue, Facts& facts) {
  if (plan.after.references == plan.before.references) {
    return plan;
  }
  const gc::Outlook before = rescue ? gc::Survives{} : intended_outlook(policy, stored, facts);
  const gc::Outlook after = gc::predict_outlook(stored.object, plan.after.references, facts);
  for (const gc::Outlook* outlook : {&before, &after}) {
    if (const auto* failure = outlook->as<Unavailable>()) {
      return *failure;
    }
  }
  if (!after.is<gc::Survives>()) {
    return Unsafe{"The object was left as it is: after the change, no owner would provably keep it."};
  }
  if (before.is<gc::Doomed>()) {
    return Unsafe{
        "The object was left as it is: the garbage collector is due to delete it. To keep it, add --rescue."};
  }
  return plan;
}

}  // namespace

RepairPlan plan_repair(const Policy& policy, const Write& stored, const RepairOptions& options,
                       Facts& facts) {
  if (stored.terminating() || (stored.is_event() && !options.undo)) {
    return Plan(stored.object);
  }
  Planned planned =
      options.undo ? plan_undo(stored.object, facts) : mend(policy, stored, options.purpose(), facts);
  if (const auto* failure = planned.as<Unavailable>()) {
    return *failure;
  }
  return if_safe(policy, stored, std::move(*planned.as<Plan>()), options.rescue, facts);
}

}  // namespace ownerguard::policy
