#include "policy/controller/undo.hpp"

#include <algorithm>

#include "policy/controller/record.hpp"

namespace ownerguard::policy {

bool has_work_to_undo(const kube::Object& object) {
  const auto record = Record::on(object);
  return record && !record->uid.empty() &&
         (record->belongs_to(object) || find_uid(object.owners, record->uid) != nullptr);
}

Planned plan_undo(const kube::Object& object, Facts& facts) {
  Plan plan(object);
  kube::OwnerReferences& references = plan.after.references;
  const auto record = Record::own(object);
  if (!record) {
    const std::string carried = Record::foreign(object).value_or(Record()).uid;
    std::erase_if(references, [&](const kube::OwnerReference& entry) { return entry.uid == carried; });
    return plan;
  }
  plan.after.filled.reset();
  if (record->copied) {  // Without this much of the record, the copied annotations would take effect.
    Record marker{.copied = true};
    marker.place_at(object);
    plan.after.filled = marker.to_string();
  }
  auto entry = std::ranges::find(references, record->uid, &kube::OwnerReference::uid);
  if (entry == references.end() || record->added() == Added::nothing) {
    return plan;
  }
  kube::OwnerReferences restored;
  for (const kube::OwnerReference& displaced :
       entry->is_controller() ? record->displaced : kube::OwnerReferences()) {
    const OwnerStatus status = facts.owner(displaced, object.ns);
    if (const auto* failure = status.as<Unavailable>()) {
      return Unavailable{lookup_failed(describe(displaced), failure->reason)};
    }
    if (is_living(status) && find_uid(references, displaced.uid) == nullptr) {
      restored.push_back(displaced);
    }
  }
  if (record->added() == Added::entry) {
    entry = references.erase(entry);
  } else if (entry->is_controller()) {
    entry->controller = record->original->controller;
  }
  references.insert(entry, restored.begin(), restored.end());
  return plan;
}

}  // namespace ownerguard::policy
