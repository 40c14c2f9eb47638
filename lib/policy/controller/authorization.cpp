#include "policy/controller/authorization.hpp"

#include <algorithm>

namespace ownerguard::policy {
namespace {

using kube::OwnerReference;
using kube::OwnerReferences;

bool only_drops(const OwnerReference& entry, OwnerReferences before, const OwnerReferences& after) {
  std::erase(before, entry);
  return before == after;
}

bool only_unflags(const OwnerReference& entry, const OwnerReferences& before, OwnerReferences after) {
  const auto unflagged = std::ranges::find(after, entry.uid, &OwnerReference::uid);
  if (unflagged == after.end() || unflagged->is_controller()) {
    return false;
  }
  unflagged->controller = true;
  return before == after;
}

/// The stored entry that we added or flagged, if all that the write does to the references is to undo that.
/// Such a writer, like a copier that sends the same PUT each time, does not know that it changes them.
const OwnerReference* undone_by_write(const Request& request) {
  const std::optional<Record>& record = request.stored_record;
  const OwnerReference* ours =
      record ? find_uid(request.stored, record->uid) : find_controller(request.stored);
  if (ours == nullptr) {
    return nullptr;
  }
  const bool unflagged = only_unflags(*ours, request.stored, request.written);
  const bool undone = record ? unflagged || only_drops(*ours, request.stored, request.written)
                             : unflagged && find_old_declaration(request).target.is<SoleOwner>();
  return undone ? ours : nullptr;
}

bool can_be_put_back(const OwnerReference& reference, const Request& request, Facts& facts) {
  const OwnerStatus status = facts.owner(reference, request.write.object.ns);
  return status.is<OwnerFound>() && status.as<OwnerFound>()->deletion <= kube::Deletion::pending;
}

/// The stored references, with a record that lets a later write or a repair finish the release.
Rewrite as_stored(const Request& request, const std::optional<Record>& record) {
  Rewrite result{request.stored, record};
  if (result.record) {
    result.record->withdrawn = true;
  }
  return result;
}

/// Where OwnerReferencesPermissionEnforcement is on, a change of references that the writer did not ask for
/// would have its write refused. They then stay as they are stored.
Decision without_right_to_delete(const Request& request, const Classification& classification,
                                 const Proposal& proposal, const OwnerReference* undone, Facts& facts) {
  Decision decision{proposal.released, proposal.attached};
  if (proposal.attached.is<Rewrite>()) {
    decision.attachment = Obstacle{"changing an object's owners takes the right to delete it"};
  }
  const auto released = std::ranges::find_if(classification.entries, &Entry::is_released);
  const bool we_release = request.written == request.stored && released != classification.entries.end();
  const bool write_releases = undone != nullptr && can_be_put_back(*undone, request, facts);
  if ((!we_release && !write_releases) || facts.owner_permissions() != kube::OwnerPermissions::enforced) {
    return decision;
  }
  if (we_release) {
    decision.result = as_stored(request, released->role == Role::carried ? std::nullopt : released->record);
    decision.unreleased = released->reference;
  } else {
    decision.result = as_stored(request, request.stored_record);
    decision.unreleased = *undone;
  }
  return decision;
}

}  // namespace

Decision authorize(const Request& request, const Classification& classification, const Proposal& proposal,
                   Facts& facts) {
  const auto* attached = proposal.attached.as<Rewrite>();
  Decision everything{attached != nullptr ? *attached : proposal.released, proposal.attached};
  const OwnerReferences& references = everything.result.references;
  const Write& write = request.write;
  if (!write.old || references == request.stored) {
    return everything;
  }
  const OwnerReference* undone = undone_by_write(request);
  if (references == request.written && undone == nullptr) {
    return everything;
  }
  const kube::Permission permission =
      facts.may({"delete", write.group, write.plural, write.object.ns, write.object.name});
  if (permission.is<kube::Forbidden>()) {
    return without_right_to_delete(request, classification, proposal, undone, facts);
  }
  if (const auto* failure = permission.as<Unavailable>(); failure != nullptr && attached != nullptr) {
    return {proposal.released,
            Unavailable{"your right to delete this object could not be checked: " + failure->reason}};
  }
  return everything;
}

}  // namespace ownerguard::policy
