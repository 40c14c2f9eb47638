#include "policy/repair.hpp"

#include <algorithm>

#include "policy/controller_planner.hpp"
#include "policy/filled_record.hpp"
#include "policy/lineage.hpp"
#include "policy/validation.hpp"

namespace ownerguard::policy {
namespace {

using State = OwnerFact::State;

void correct_spellings(const kube::Object& object, Facts& facts, Plan& plan) {
  for (kube::OwnerReference& reference : plan.after.references) {
    const OwnerFact fact = facts.owner(reference, object.ns);
    if (fact.state != State::unresolvable || fact.served_kind.empty()) {
      continue;
    }
    kube::OwnerReference corrected = reference;
    corrected.api_version = fact.served_api_version;
    corrected.kind = fact.served_kind;
    const OwnerFact served = facts.owner(corrected, object.ns);
    if (served.state == State::unknown) {
      plan.postpone_for(corrected, served.reason);
    } else if (served.state == State::found && served.deletion == kube::Deletion::none) {
      reference = std::move(corrected);
    }
  }
}

void remove_faults(const Actions& actions, const kube::Object& object, Facts& facts, Plan& plan) {
  Verdict verdict = find_faults(actions, object, plan.after.references, {}, facts);
  // An unserved kind proves nothing: its CRD may be on its way back.
  std::erase_if(verdict.findings,
                [](const Finding& finding) { return finding.rule == Rule::unresolvable_owner; });
  if (!verdict.undecided.empty()) {
    plan.undecided = std::move(verdict.undecided);
  }
  plan.remove(std::move(verdict.findings));
}

void abandon_unless_safe(const kube::Object& object, Facts& facts, Plan& plan) {
  if (plan.undecided.empty()) {
    Lineage lineage(facts);
    if (plan.after.references == plan.before.references || lineage.keeps(object, plan.after.references)) {
      return;
    }
    plan.undecided = lineage.failure();
  }
  plan.warnings = {"left as it is: after the change, no owner would provably keep it."};
  plan.after = plan.before;
  plan.removed.clear();
}

}  // namespace

Plan plan_repair(const Policy& policy, const Write& stored, bool fill, Facts& facts) {
  Plan plan(stored.object);
  if (stored.terminating()) {
    return plan;
  }
  const Actions actions = policy.actions_for(stored);
  if (actions.of(Rule::unresolvable_owner) != Action::ignore) {
    correct_spellings(stored.object, facts, plan);
  }
  remove_faults(actions, stored.object, facts, plan);
  const bool controlled = find_controller(plan.after.references) != nullptr;
  if (fill && actions.of(controlled ? Rule::wrong_controller : Rule::missing_controller) != Action::ignore) {
    plan_controller(policy, stored, facts, plan);
  }
  abandon_unless_safe(stored.object, facts, plan);
  return plan;
}

Plan plan_undo(const Write& stored, Facts& facts) {
  Plan plan(stored.object);
  const auto record = FilledRecord::own(stored.object);
  if (!record || stored.terminating()) {
    return plan;
  }
  plan.after.filled.reset();
  kube::OwnerReferences& references = plan.after.references;
  const auto filled = std::ranges::find(references, record->uid, &kube::OwnerReference::uid);
  if (filled != references.end() && filled->is_controller()) {
    kube::OwnerReferences restored;
    for (const kube::OwnerReference& earlier : record->replaces) {
      const OwnerFact fact = facts.owner(earlier, stored.object.ns);
      if (fact.state == State::unknown) {
        plan.postpone_for(earlier, fact.reason);
      } else if (earlier.uid == record->uid ||
                 (fact.state == State::found && fact.deletion == kube::Deletion::none &&
                  find_uid(references, earlier.uid) == nullptr)) {
        restored.push_back(earlier);
      }
    }
    references.insert(references.erase(filled), restored.begin(), restored.end());
  }
  abandon_unless_safe(stored.object, facts, plan);
  return plan;
}

}  // namespace ownerguard::policy
