#include "policy/controller/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/names.hpp"
#include "policy/controller/annotations.hpp"
#include "policy/controller/exemptions.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy {
namespace {

std::string describe_owner(const Declaration& declaration, const Resolution& resolution) {
  if (const auto* owner = resolution.as<ResolvedOwner>()) {
    return describe(owner->reference);
  }
  const auto* named = declaration.target.as<NamedOwner>();
  return named != nullptr ? kube::describe(named->kind, named->name) : "the declared one";
}

/// Why a declaration that is there was never followed.
std::optional<std::string> explain_passing_over(const Request& request, const Declaration& declaration) {
  const Target& target = declaration.target;
  if (const auto* backup = target.as<Backup>()) {
    return fmt::format("{} was not applied to this copy of {}. Remove the annotation {} to have it adopted.",
                       describe(declaration.origin), text::quote(backup->original), filled_annotation);
  }
  if (target.is<NeverFilled>() && declaration.origin.is<AnnotationOrigin>() &&
      !is_workload_controllers_write(request.write)) {
    return fmt::format("{} was not applied: {} is never filled.", describe(declaration.origin),
                       target.as<NeverFilled>()->what);
  }
  if (target.is<NothingDeclared>() && has_copied_annotations(request, request.write.object)) {
    return fmt::format(
        "our annotations were copied from another object and have no effect here. Remove {} to act on them.",
        filled_annotation);
  }
  return std::nullopt;
}

std::optional<std::string> explain_attachment(const Request& request, const Declaration& declaration,
                                              const Resolution& resolution, const Attachment& attachment) {
  const auto not_applied = [&](const std::string& reason) {
    return fmt::format("{} was not applied: {}.", describe(declaration.origin), reason);
  };
  if (const auto* obstacle = attachment.as<Obstacle>()) {
    return not_applied(obstacle->reason);
  }
  if (const auto* failure = attachment.as<Unavailable>()) {
    return not_applied(failure->reason);
  }
  const auto* owner = resolution.as<ResolvedOwner>();
  if (attachment.is<OwnerGoing>()) {
    const bool ending = owner->life == ResolvedOwner::Life::ending;
    return not_applied(describe(owner->reference) +
                       (ending ? " is being deleted, or is about to be" : " is being deleted"));
  }
  if (attachment.is<Rewrite>() && find_uid(request.written, owner->reference.uid) == nullptr &&
      find_uid(request.stored, owner->reference.uid) != nullptr) {
    return fmt::format(
        "this write dropped the controller {}, so it was put back. To do without one, set the annotation {}: "
        "none.",
        describe(owner->reference), controller_annotation);
  }
  return std::nullopt;
}

std::optional<std::string> explain_release(const Classification& classification, const Decision& decision) {
  if (decision.unreleased) {
    return fmt::format(
        "{} was kept as an owner, and would take this object with it. On this cluster, only a writer "
        "who may delete an object can change its owners. Run ownerguard repair to release it.",
        describe(*decision.unreleased));
  }
  const auto withdrawn = std::ranges::find(classification.entries, Role::withdrawn, &Entry::role);
  const Attachment& attachment = decision.attachment;
  if (withdrawn != classification.entries.end() && !attachment.is<Rewrite>() &&
      !attachment.is<NothingToAttach>()) {
    return fmt::format(
        "the object was released from {}. Once the declared controller can be attached, a later write or "
        "ownerguard repair does that.",
        describe(withdrawn->reference));
  }
  const auto carried = std::ranges::find(classification.entries, Role::carried, &Entry::role);
  if (carried != classification.entries.end() &&
      find_uid(decision.result.references, carried->reference.uid) == nullptr) {
    return fmt::format(
        "the reference to {} was removed, because it was filled in for the object that this is a copy of. "
        "Kubernetes would have deleted the copy with that owner.",
        describe(carried->reference));
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> warnings_for(const Request& request, const Declaration& declaration,
                                      const Resolution& resolution, const Classification& classification,
                                      const Decision& decision) {
  std::vector<std::string> warnings;
  for (const auto& text : {explain_passing_over(request, declaration),
                           explain_attachment(request, declaration, resolution, decision.attachment),
                           explain_release(classification, decision)}) {
    if (text) {
      warnings.push_back("controller: " + *text);
    }
  }
  return warnings;
}

std::optional<ControllerMismatch> find_mismatch(const Request& request, const Declaration& declaration,
                                                const Resolution& resolution,
                                                const Classification& classification,
                                                const Decision& decision) {
  const std::vector<Entry>& entries = classification.entries;
  const auto* obstacle = decision.attachment.as<Obstacle>();
  const bool attaches = decision.attachment.is<Rewrite>() && decision.result.references != request.written;
  const bool in_place = std::ranges::any_of(entries, [](const Entry& entry) {
    return entry.role == Role::declared && entry.reference.is_controller();
  });

  ControllerMismatch mismatch;
  if (attaches || (obstacle != nullptr && !in_place)) {
    mismatch.declared = DeclaredController{
        fmt::format("{} ({})", describe_owner(declaration, resolution), describe(declaration.origin)),
        obstacle != nullptr ? std::optional(obstacle->reason) : std::nullopt};
  }
  const auto released = std::ranges::find_if(entries, &Entry::is_released);
  if (released != entries.end() && decision.result.references != request.written) {
    mismatch.undeclared = released->reference;
  }
  return mismatch.declared || mismatch.undeclared ? std::optional(mismatch) : std::nullopt;
}

}  // namespace ownerguard::policy
