#include "policy/controller/classification.hpp"

#include <algorithm>
#include <unordered_set>

#include "policy/rules/rules.hpp"

namespace ownerguard::policy {
namespace {

using kube::OwnerReference;

class Classifier {
 public:
  Classifier(const Request& request, const Declaration& declaration, const Resolution& resolution,
             Facts& facts)
      : request_(request), declaration_(declaration), resolution_(resolution), facts_(facts) {
    for (const OwnerReference& reference : request.stored) {
      stored_uids_.insert(reference.uid);
    }
  }

  Classification run() {
    Classification result;
    for (const OwnerReference& reference : request_.written) {
      result.entries.push_back(classify_by_declaration(reference));
    }
    const bool releasing = std::ranges::any_of(result.entries, [this](const Entry& entry) {
      return entry.is_released() && is_stored(entry.reference);
    });
    const bool attaching = is_attaching(result.entries);
    for (Entry& entry : result.entries) {
      if (is_resolved_owner(entry.reference)) {
        entry.misspelt = attaching && is_misspelt(entry.reference);
        continue;
      }
      if (releasing && !entry.record && is_stored(entry.reference)) {
        entry.already_dangling = dangles(facts_.owner(entry.reference, ns()));
      }
      if (attaching && !entry.record) {
        classify_by_owner(entry, result.failure);
      }
    }
    return result;
  }

 private:
  const std::string& ns() const { return request_.write.object.ns; }

  bool is_stored(const OwnerReference& reference) const { return stored_uids_.contains(reference.uid); }

  bool is_resolved_owner(const OwnerReference& reference) const {
    const auto* owner = resolution_.as<ResolvedOwner>();
    return owner != nullptr && owner->reference.uid == reference.uid;
  }

  bool is_misspelt(const OwnerReference& reference) const {
    return reference.identity() != resolution_.as<ResolvedOwner>()->reference.identity() &&
           !facts_.owner(reference, ns()).is<OwnerFound>();
  }

  /// Whether there is an owner whose entry is still to be added, flagged or recorded.
  bool is_attaching(const std::vector<Entry>& entries) const {
    const auto is_settled = [this](const Entry& entry) {
      return is_resolved_owner(entry.reference) && entry.reference.is_controller() &&
             (!entry.record || request_.written == request_.stored);
    };
    return resolution_.is<ResolvedOwner>() && !declaration_.target.is<SoleOwner>() &&
           std::ranges::none_of(entries, is_settled);
  }

  /// What the declaration in force says about the reference.
  Naming naming(const OwnerReference& reference) const {
    return is_resolved_owner(reference) ? Naming::this_owner : naming_by(declaration_, reference);
  }

  Naming naming_by(const Declaration& declaration, const OwnerReference& reference) const {
    return what_is_named(request_, declaration, reference, facts_);
  }

  bool write_changes_declaration() const {
    return old_declaration_.names_an_owner() && old_declaration_.target != declaration_.target;
  }

  Entry classify_by_declaration(const OwnerReference& reference) const {
    const auto record = record_of(reference);
    if (record && (record->added() == Added::entry || !is_carried(reference))) {
      return {reference, role_of_managed(reference, *record), record};
    }
    if (is_carried(reference)) {
      return {reference, Role::carried, Record{.uid = reference.uid}};
    }
    if (!reference.is_controller()) {
      return {reference};
    }
    const Naming now = naming(reference);
    const bool handed_over = now == Naming::another_or_none && declaration_.names_an_owner() &&
                             declaration_.authority != Authority::other_writers &&
                             write_changes_declaration() &&
                             naming_by(old_declaration_, reference) == Naming::this_owner;
    if (handed_over) {
      return {reference, Role::withdrawn,
              Record{.uid = reference.uid, .origin = old_declaration_.origin, .original = reference}};
    }
    return {reference, now == Naming::this_owner ? Role::declared : Role::unrelated};
  }

  std::optional<Record> record_of(const OwnerReference& reference) const {
    if (const Record* record = request_.record_of(reference.uid)) {
      // An entry that is wholly the writer's is recorded only for as long as a hand-over is pending.
      const bool managed = record->added() != Added::nothing || declaration_.names_an_owner();
      return managed ? std::optional(*record) : std::nullopt;
    }
    // A restore may have given our entry the owner's new uid, and left the old one in the record.
    const std::optional<Record>& restored = request_.written_record;
    if (!request_.write.old && restored && !restored->uid.empty() && restored->added() == Added::entry &&
        reference.is_controller() && is_resolved_owner(reference) && !declaration_.target.is<SoleOwner>() &&
        find_uid(request_.written, restored->uid) == nullptr) {
      return Record{.uid = reference.uid};
    }
    return std::nullopt;
  }

  Role role_of_managed(const OwnerReference& reference, const Record& record) const {
    const Naming now = naming(reference);
    if (record.added() == Added::entry && !is_stored(reference)) {
      return may_come_back(reference, now) ? Role::declared : Role::withdrawn;
    }
    if (now == Naming::this_owner) {
      return Role::declared;
    }
    if (record.withdrawn || write_changes_declaration()) {
      return Role::withdrawn;
    }
    if (now == Naming::unknown) {
      return Role::declared;
    }
    return object_withdrew(reference, record) || repair_may_release(record) ? Role::withdrawn
                                                                            : Role::retained;
  }

  /// For an entry of ours that a restore or a stale PUT brings back. Its owner must be declared and alive.
  bool may_come_back(const OwnerReference& reference, Naming now) const {
    if (const auto* owner = resolution_.as<ResolvedOwner>()) {
      return is_resolved_owner(reference) && owner->life == ResolvedOwner::Life::living;
    }
    if (resolution_.is<Unavailable>()) {
      return now != Naming::another_or_none;
    }
    return declaration_.authority == Authority::other_writers && now == Naming::this_owner &&
           is_living(facts_.owner(reference, ns()));
  }

  /// Whether the object itself has stopped declaring the owner, perhaps while the webhook was down.
  bool object_withdrew(const OwnerReference& reference, const Record& record) const {
    const Target& target = declaration_.target;
    if (target.is<OptedOut>() || target.is<NeverFilled>()) {
      return true;
    }
    if (record.origin.is<AnnotationOrigin>()) {
      return naming_by(read_annotations(request_.write.object), reference) == Naming::another_or_none;
    }
    if (record.origin.is<UnknownOrigin>()) {
      return declaration_.origin.is<AnnotationOrigin>();
    }
    return target.is<SourcesController>() && record.origin == declaration_.origin;
  }

  bool repair_may_release(const Record& record) const {
    return request_.purpose != Purpose::admission && !request_.lacks_policy_for(record);
  }

  bool is_carried(const OwnerReference& reference) const {
    return request_.carries(reference.uid) && !will_be_denied(reference);
  }

  /// A refusal tells the writer more than a removal does, so a new cross-namespace reference is left for it.
  bool will_be_denied(const OwnerReference& reference) const {
    const std::optional<Record>& foreign = request_.written_foreign_record;
    return foreign && foreign->ns != ns() && !is_stored(reference) &&
           request_.policy.actions_for(request_.write).of(rules::cross_namespace_owner) == Action::deny &&
           facts_.locate(reference, ns()).is<OwnerElsewhere>();
  }

  /// For one of the writer's entries, beside which a controller is to be attached.
  void classify_by_owner(Entry& entry, std::optional<Unavailable>& failure) const {
    const OwnerReference& reference = entry.reference;
    // A controller that dangles goes wherever its owner is. A plain owner goes only if it is elsewhere.
    const OwnerStatus status =
        reference.is_controller() ? facts_.owner(reference, ns()) : facts_.locate(reference, ns());
    if (const auto* unavailable = status.as<Unavailable>()) {
      failure = Unavailable{lookup_failed(describe(reference), unavailable->reason)};
    } else if (reference.is_controller()) {
      // A declared entry has the owner's name and another uid, so the owner was recreated, whatever the
      // index still says.
      entry.role = dangles(status) || entry.role == Role::declared ? Role::dead : Role::rival;
    } else if (status.is<OwnerElsewhere>()) {
      entry.role = Role::dead;
    }
  }

  const Request& request_;
  const Declaration& declaration_;
  const Resolution& resolution_;
  Facts& facts_;
  std::unordered_set<std::string_view> stored_uids_;
  const Declaration old_declaration_ = request_.written.empty() || request_.purpose != Purpose::admission
                                           ? Declaration()
                                           : find_old_declaration(request_);
};

}  // namespace

Classification classify(const Request& request, const Declaration& declaration, const Resolution& resolution,
                        Facts& facts) {
  return Classifier(request, declaration, resolution, facts).run();
}

}  // namespace ownerguard::policy
