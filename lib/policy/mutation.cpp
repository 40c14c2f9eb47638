#include "policy/mutation.hpp"

#include "policy/controller/annotation_warnings.hpp"
#include "policy/controller/planner.hpp"
#include "policy/gc/ancestry.hpp"
#include "policy/validation.hpp"

namespace ownerguard::policy {
namespace {

bool is_garbage_collector(const kube::User& user) {
  return user.name == "system:serviceaccount:kube-system:generic-garbage-collector" ||
         user.name == "system:kube-controller-manager";
}

Planned strip(const Policy& policy, const Write& write, Facts& facts) {
  Plan plan(write.object);
  const Actions actions = policy.actions_for(write);
  if (!actions.any_strip()) {
    return plan;
  }
  Verdict verdict =
      judge_references(policy, actions, write, write.object.owners, write.stored_references(), facts);
  if (verdict.failure) {
    return *verdict.failure;
  }
  std::erase_if(verdict.findings, [](const Finding& finding) { return finding.action != Action::strip; });
  for (Finding& finding : verdict.findings) {
    finding.explanation.fix = "The reference was removed.";
  }
  plan.remove(std::move(verdict.findings));
  return plan;
}

Planned follow_declaration(const Policy& policy, const Write& write, Plan plan, Facts& facts) {
  // A subresource's write cannot be relied on to store the record, and its writer may not own the object.
  if (!write.subresource.empty()) {
    return plan;
  }
  return plan_controller(policy, write, Purpose::admission, std::move(plan), facts);
}

/// A release must not wait for a lookup that only stripping needs. Validation judges the unstripped entries.
Planned release_despite(const Unavailable& failure, const Policy& policy, const Write& write, Facts& facts) {
  Planned planned = follow_declaration(policy, write, Plan(write.object), facts);
  const Plan* plan = planned.as<Plan>();
  return plan != nullptr && plan->mismatch && plan->mismatch->undeclared ? planned : failure;
}

Planned strip_and_follow_declaration(const Policy& policy, const Write& write, Facts& facts) {
  Planned planned = strip(policy, write, facts);
  if (const auto* failure = planned.as<Unavailable>()) {
    return release_despite(*failure, policy, write, facts);
  }
  planned = follow_declaration(policy, write, std::move(*planned.as<Plan>()), facts);
  const Plan* plan = planned.as<Plan>();
  if (plan == nullptr || plan->removed.empty()) {
    return planned;
  }
  const gc::Outlook outlook = gc::predict_outlook(write.object, plan->after.references, facts);
  if (outlook.is<gc::Survives>() || outlook.is<gc::Unproved>()) {
    return planned;
  }
  // A faulty entry can be all that keeps the collector from an object whose other owners are gone. Then the
  // entry stays, and validation refuses the write.
  Planned unstripped = follow_declaration(policy, write, Plan(write.object), facts);
  const Plan* other = unstripped.as<Plan>();
  if (other != nullptr &&
      !gc::predict_outlook(write.object, other->after.references, facts).is<gc::Survives>()) {
    return planned;
  }
  return outlook.is<Unavailable>() ? release_despite(*outlook.as<Unavailable>(), policy, write, facts)
                                   : unstripped;
}

}  // namespace

Planned plan_mutation(const Policy& policy, const Write& write, Facts& facts) {
  if (write.terminating() || write.undoing || write.is_event() || is_garbage_collector(write.user)) {
    return Plan(write.object);
  }
  Planned planned = strip_and_follow_declaration(policy, write, facts);
  if (Plan* plan = planned.as<Plan>()) {
    std::ranges::move(warn_of_ineffective_annotations(policy, write), std::back_inserter(plan->warnings));
  }
  return planned;
}

}  // namespace ownerguard::policy
