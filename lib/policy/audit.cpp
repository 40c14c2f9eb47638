#include "policy/audit.hpp"

#include "policy/controller/planner.hpp"
#include "policy/gc/dependent.hpp"
#include "policy/rules/rules.hpp"
#include "policy/validation.hpp"

namespace ownerguard::policy {
namespace {

bool collector_will_act(const kube::Object& object, Facts& facts) {
  gc::Dependent dependent(object, object.owners, facts);
  for (std::size_t position = 0; position < object.owners.size(); ++position) {
    if (dangles(dependent.owner(position))) {
      return dependent.fate(position) != gc::Fate::stalled;
    }
  }
  return false;
}

void judge_controller(const Actions& actions, const kube::Object& object, const ControllerMismatch& mismatch,
                      Verdict& verdict) {
  for (const Rule* rule : rules::all) {
    const auto* check = rule->check.as<ControllerCheck>();
    if (check == nullptr || actions.of(*rule) == Action::ignore) {
      continue;
    }
    if (auto explanation = (*check)(object, mismatch)) {
      verdict.findings.push_back({rule, actions.of(*rule), std::nullopt, std::move(*explanation)});
    }
  }
}

}  // namespace

Write as_stored(const kube::Resource& resource, kube::Object object) {
  // A metadata-only read calls everything PartialObjectMetadata.
  object.api_version = resource.api_version();
  object.kind = resource.kind;
  Write write{.group = resource.group, .plural = resource.plural, .object = std::move(object)};
  write.old = write.object;
  return write;
}

AuditResult audit(const Policy& policy, const Write& stored, Facts& facts, Purpose purpose) {
  if (stored.is_event()) {
    return {};
  }
  const kube::Object& object = stored.object;
  const Actions actions = policy.actions_for(stored).with_strip_as_deny();
  AuditResult result{.verdict = judge_references(policy, actions, stored, object.owners, {}, facts)};
  Verdict& verdict = result.verdict;
  if (object.terminating()) {
    // It is normal to outlive one's owner while a finalizer runs. A reference that blocks deletion is not.
    std::erase_if(verdict.findings, [](const Finding& finding) {
      return finding.rule == &rules::missing_owner || finding.rule == &rules::cross_namespace_owner;
    });
    return result;
  }
  result.collector_will_act = collector_will_act(object, facts);

  const Planned planned = plan_controller(policy, stored, purpose, Plan(object), facts);
  if (const auto* failure = planned.as<Unavailable>()) {
    verdict.failure = *failure;
  } else if (const auto& mismatch = planned.as<Plan>()->mismatch) {
    judge_controller(actions, object, *mismatch, verdict);
  }
  return result;
}

}  // namespace ownerguard::policy
