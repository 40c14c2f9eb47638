#include "policy/mutation.hpp"

#include "policy/controller_planner.hpp"
#include "policy/survey.hpp"
#include "policy/validation.hpp"

namespace ownerguard::policy {
namespace {

bool is_garbage_collector(const kube::User& user) {
  return user.name == "system:serviceaccount:kube-system:generic-garbage-collector" ||
         user.name == "system:kube-controller-manager";
}

void strip(const Actions& actions, const Write& write, Facts& facts, Plan& plan) {
  Verdict verdict = find_faults(actions, write.object, write.object.owners, stored_references(write), facts);
  std::erase_if(verdict.findings, [](const Finding& finding) { return finding.action != Action::strip; });
  for (Finding& finding : verdict.findings) {
    finding.explanation.fix = "The reference was removed.";
  }
  plan.undecided = std::move(verdict.undecided);
  plan.remove(std::move(verdict.findings));
}

void fill(const Policy& policy, const Write& write, Facts& facts, Plan& plan) {
  // A subresource's write cannot be relied on to store the record, and its writer may not own the object.
  if (write.subresource.empty() && plan.undecided.empty()) {
    plan_controller(policy, write, facts, plan);
  }
}

/// A faulty entry can be all that keeps the collector from an object whose other owners are gone.
bool stripping_dooms(const kube::Object& object, Facts& facts, Plan& plan) {
  if (plan.removed.empty() || !plan.undecided.empty()) {
    return false;
  }
  Survey after(object, plan.after.references, {}, facts);
  if (after.outlook() <= Outlook::kept ||
      Survey(object, plan.before.references, {}, facts).outlook() > Outlook::kept) {
    return false;
  }
  if (const std::string failure = after.first_failure(); !failure.empty()) {
    plan.undecided = "another owner could not be checked: " + failure;
  }
  return after.outlook() == Outlook::doomed;
}

}  // namespace

Plan plan_mutation(const Policy& policy, const Write& write, Facts& facts) {
  Plan plan(write.object);
  if (write.terminating() || write.undoing || is_garbage_collector(write.user)) {
    return plan;
  }
  if (const Actions actions = policy.actions_for(write); actions.any_strip()) {
    strip(actions, write, facts, plan);
  }
  fill(policy, write, facts, plan);
  if (stripping_dooms(write.object, facts, plan)) {
    plan = Plan(write.object);  // The entries stay, so validation refuses the write.
    fill(policy, write, facts, plan);
  }
  if (!plan.undecided.empty()) {
    plan.after = plan.before;
    plan.removed.clear();
    plan.warnings.clear();
  }
  return plan;
}

}  // namespace ownerguard::policy
