#include "policy/inspection.hpp"

#include <fmt/core.h>

#include "policy/controller_planner.hpp"
#include "policy/rules/phrases.hpp"
#include "policy/survey.hpp"
#include "policy/validation.hpp"

namespace ownerguard::policy {
namespace {

Finding explain(const Plan::Shortfall& shortfall, const kube::Object& object) {
  const kube::OwnerReference* actual = find_controller(object.owners);
  const std::string it = rules::this_object(object);
  Finding finding{.rule = actual == nullptr ? Rule::missing_controller : Rule::wrong_controller};
  Explanation& text = finding.explanation;
  if (actual == nullptr) {
    text.problem = fmt::format("{} has no controller, and should have {}.", it, shortfall.wanted);
    text.consequence = object.owners.empty()
                           ? "Kubernetes would never collect it."
                           : "Kubernetes would treat it as unmanaged, and collect it with its last owner.";
  } else {
    text.problem =
        fmt::format("the controller is {}, and should be {}.", describe(*actual), shortfall.wanted);
    text.consequence = fmt::format("Kubernetes would collect {} with the wrong owner.", it);
  }
  text.fix = shortfall.obstacle.empty() ? "Run ownerguard repair."
                                        : "It cannot be filled in: " + shortfall.obstacle + ".";
  return finding;
}

/// Whether the collector is due to delete the object, or to remove one of its references.
bool collector_will_act(const kube::Object& object, Facts& facts) {
  Survey survey(object, object.owners, {}, facts);
  for (std::size_t position = 0; position < object.owners.size(); ++position) {
    if (survey.fact(position).dangles()) {
      return survey.fate(position) != Fate::stalled;
    }
  }
  return false;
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

Inspection inspect(const Policy& policy, const Write& stored, Facts& facts) {
  const kube::Object& object = stored.object;
  const Actions actions = policy.actions_for(stored);
  Inspection inspection{.verdict = find_faults(actions, object, object.owners, {}, facts)};
  Verdict& verdict = inspection.verdict;
  for (Finding& finding : verdict.findings) {
    finding.action = finding.action == Action::strip ? Action::deny : finding.action;
  }
  if (object.terminating()) {
    // It is normal to outlive one's owner while a finalizer runs. A reference that blocks deletion is not.
    std::erase_if(verdict.findings, [](const Finding& finding) {
      return finding.rule == Rule::missing_owner || finding.rule == Rule::cross_namespace_owner;
    });
    return inspection;
  }
  inspection.collector_will_act = collector_will_act(object, facts);

  Plan plan(object);
  plan_controller(policy, stored, facts, plan);
  if (!plan.undecided.empty()) {
    verdict.undecided = plan.undecided;
  } else if (plan.shortfall) {
    Finding finding = explain(*plan.shortfall, object);
    finding.action = actions.of(finding.rule);
    if (finding.action != Action::ignore) {
      verdict.findings.push_back(std::move(finding));
    }
  }
  return inspection;
}

}  // namespace ownerguard::policy
