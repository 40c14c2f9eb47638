#include "policy/controller/planner.hpp"

#include "policy/controller/authorization.hpp"
#include "policy/controller/explanation.hpp"

namespace ownerguard::policy {
namespace {

/// The value that the annotation ownerguard.dev/filled should end with. `written` is the one that it has.
std::optional<std::string> annotation_for(const Request& request, const std::optional<Record>& record,
                                          const std::optional<std::string>& written) {
  if (!record && !request.written_record) {
    return written;  // Another object's record is what marks this one as a copy, so it stays.
  }
  const bool copied = has_copied_annotations(request, request.write.object);
  if (!record && !copied) {
    return std::nullopt;
  }
  Record placed = record.value_or(Record());
  placed.place_at(request.write.object);
  placed.copied = copied;

  // A record of version 0.1.0 is not rewritten only to add its origin.
  Record without_origin = placed;
  without_origin.origin = UnknownOrigin{};
  return request.written_record == without_origin ? written : placed.to_string();
}

Planned run_steps(const Policy& policy, const Write& write, Purpose purpose, Plan plan, Facts& facts) {
  const Request request(policy, write, plan.after.references, purpose);
  const Declaration declaration = find_declaration(request);
  const Resolution resolution = resolve(request, declaration, facts);
  const Classification classification = classify(request, declaration, resolution, facts);
  const Proposal proposal = rewrite(request, declaration, resolution, classification);
  Decision decision = authorize(request, classification, proposal, facts);

  // A failed lookup postpones an attachment. It must not keep a reference that is no longer declared, or
  // let a write lose the record of one that stays.
  const bool urgent =
      decision.result.references != request.written || (decision.result.record && !plan.after.filled);
  if (const auto* failure = decision.attachment.as<Unavailable>(); failure != nullptr && !urgent) {
    return *failure;
  }
  plan.warnings = warnings_for(request, declaration, resolution, classification, decision);
  plan.mismatch = find_mismatch(request, declaration, resolution, classification, decision);
  plan.after.filled = annotation_for(request, decision.result.record, plan.after.filled);
  plan.after.references = std::move(decision.result.references);
  return plan;
}

/// Whether a release has left one plain owner, to which a `promote:` rule now applies.
bool leaves_owner_to_promote(const Policy& policy, const Write& write, Purpose purpose, const Plan& plan) {
  const kube::OwnerReferences& left = plan.after.references;
  const bool released = plan.mismatch && plan.mismatch->undeclared;
  return released && left.size() == 1 && !left.front().is_controller() &&
         find_declaration({policy, write, left, purpose}).target.is<SoleOwner>();
}

}  // namespace

Planned plan_controller(const Policy& policy, const Write& write, Purpose purpose, Plan plan, Facts& facts) {
  Planned planned = run_steps(policy, write, purpose, std::move(plan), facts);
  const Plan* first = planned.as<Plan>();
  if (first == nullptr || !leaves_owner_to_promote(policy, write, purpose, *first)) {
    return planned;
  }
  Planned promoted = run_steps(policy, write, purpose, *first, facts);
  if (Plan* second = promoted.as<Plan>()) {
    second->mismatch = first->mismatch;
    return promoted;
  }
  return planned;
}

}  // namespace ownerguard::policy
