#include "policy/ledger.hpp"

#include "policy/annotations.hpp"
#include "policy/validation.hpp"

namespace ownerguard::policy {

using kube::OwnerReference;

Ledger::Ledger(const Write& write)
    : write_(write),
      written_(FilledRecord::own(write.object)),
      stored_(write.old ? FilledRecord::own(*write.old) : std::nullopt) {}

const FilledRecord* Ledger::find(std::string_view uid) const {
  if (written_ && written_->uid == uid) {
    return &*written_;
  }
  return stored_ && stored_->uid == uid ? &*stored_ : nullptr;
}

const OwnerReference* Ledger::before_we_flagged(const OwnerReference& controller) const {
  const FilledRecord* record = find(controller.uid);
  const OwnerReference* earlier = record != nullptr ? find_uid(record->replaces, controller.uid) : nullptr;
  return earlier != nullptr && !earlier->is_controller() ? earlier : nullptr;
}

void Ledger::record(const OwnerReference& controller, kube::OwnerReferences displaced, bool copied,
                    Plan& plan) const {
  const FilledRecord* existing = find(controller.uid);
  FilledRecord record =
      existing != nullptr ? *existing : FilledRecord{.uid = controller.uid, .replaces = std::move(displaced)};
  if (find_uid(plan.before.references, controller.uid) == nullptr &&
      find_uid(stored_references(write_), controller.uid) == nullptr) {
    // Any earlier entry with this uid has since been removed, so this one is wholly ours.
    std::erase_if(record.replaces, [&](const OwnerReference& entry) { return entry.uid == controller.uid; });
  }
  record.place_at(write_.object);
  record.copied = copied;
  std::string text = record.to_string();
  // Past the API server's limit on annotations, the record would fail the whole write.
  constexpr std::size_t annotation_limit = std::size_t{256} << 10U;
  const std::size_t others = write_.object.annotation_bytes - plan.before.filled.value_or("").size();
  if (others + filled_annotation.size() + text.size() <= annotation_limit) {
    plan.after.filled = std::move(text);
  }
}

}  // namespace ownerguard::policy
