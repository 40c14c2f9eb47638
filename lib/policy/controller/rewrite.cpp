#include "policy/controller/rewrite.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "policy/controller/annotations.hpp"

namespace ownerguard::policy {
namespace {

using kube::OwnerReference;
using kube::OwnerReferences;
using Life = ResolvedOwner::Life;

/// What is left of a managed entry when it is released: the writer's plain entry, if we only set its flag.
std::optional<OwnerReference> without_our_work(const Entry& entry) {
  if (entry.record->added() != Added::flag) {
    return std::nullopt;
  }
  OwnerReference plain = entry.reference;
  if (plain.is_controller()) {
    plain.controller = entry.record->original->controller;
  }
  return plain;
}

Rewrite release(const Classification& classification) {
  Rewrite result;
  for (const Entry& entry : classification.entries) {
    if (entry.is_released()) {
      if (auto plain = without_our_work(entry)) {
        result.references.push_back(std::move(*plain));
      }
    } else if (!entry.already_dangling) {
      result.references.push_back(entry.reference);
      if (entry.record && !result.record) {
        result.record = entry.record;
        result.record->withdrawn = false;
      }
    }
  }
  return result;
}

/// Builds the references with `owner` as the controller.
class Attacher {
 public:
  Attacher(const Request& request, const Declaration& declaration, const ResolvedOwner& owner,
           const std::vector<Entry>& entries)
      : request_(request), declaration_(declaration), owner_(owner), entries_(entries) {}

  Attachment run() {
    if (!may_gain_dependent()) {
      return OwnerGoing{};
    }
    for (const Entry& entry : entries_) {
      if (entry.role == Role::rival && !declaration_.replace) {
        return Obstacle{
            fmt::format("{} is already the controller; remove it first, or use a rule with replace: true",
                        describe(entry.reference))};
      }
      keep_or_drop(entry);
    }
    seat_owner();
    Rewrite result{std::move(references_), record()};
    if (result.record && !fits(*result.record)) {
      return Obstacle{fmt::format("the object's annotations leave no room for {}", filled_annotation)};
    }
    return result;
  }

 private:
  const std::string& uid() const { return owner_.reference.uid; }

  /// The written entry for the owner, or null. Of several, the controller.
  const Entry* existing_entry() const {
    const Entry* found = nullptr;
    for (const Entry& entry : entries_) {
      if (entry.reference.uid == uid() && (found == nullptr || entry.reference.is_controller())) {
        found = &entry;
      }
    }
    return found;
  }

  /// An owner that is being deleted keeps the dependents that it has. It gets back one that a write dropped,
  /// unless the collector is releasing or deleting them.
  bool may_gain_dependent() const {
    const bool in_place =
        existing_ != nullptr && existing_->reference.is_controller() && !existing_->is_released();
    const bool was_controller = stored_ != nullptr && stored_->is_controller();
    return owner_.life == Life::living || in_place || (owner_.life == Life::ending && was_controller);
  }

  void keep_or_drop(const Entry& entry) {
    if (entry.reference.uid == uid() || (entry.role == Role::unrelated && !entry.already_dangling)) {
      references_.push_back(entry.reference);
      return;
    }
    if (auto plain = entry.record ? without_our_work(entry) : std::nullopt) {
      references_.push_back(std::move(*plain));
    } else if (entry.reference.is_controller()) {
      vacancy_ = references_.size();
    }
    if (entry.role == Role::rival) {
      displaced_.push_back(entry.reference);
    }
  }

  /// An entry that the write dropped returns as and where it was, so that a repeated write changes nothing.
  void seat_owner() {
    if (existing_ != nullptr && existing_->reference.is_controller()) {
      return;
    }
    auto entry = std::ranges::find(references_, uid(), &OwnerReference::uid);
    if (entry == references_.end()) {
      const std::size_t position =
          stored_ != nullptr ? stored_ - request_.stored.data() : vacancy_.value_or(references_.size());
      entry = references_.insert(
          references_.begin() + static_cast<std::ptrdiff_t>(std::min(position, references_.size())),
          stored_ != nullptr ? *stored_ : owner_.reference);
    }
    entry->controller = true;
    if (existing_ != nullptr && existing_->misspelt) {
      correct(*entry);
    }
  }

  void correct(OwnerReference& entry) {
    const OwnerReference& live = owner_.reference;
    std::tie(entry.api_version, entry.kind, entry.name) = std::tie(live.api_version, live.kind, live.name);
    // The corrected entry counts as a new reference, which another with its uid would make a duplicate.
    std::erase_if(references_,
                  [&](const OwnerReference& twin) { return twin.uid == uid() && !twin.is_controller(); });
  }

  /// Nothing if the controller is the writer's own work.
  std::optional<Record> record() const {
    const bool managed = existing_ != nullptr && existing_->record;
    if (declaration_.target.is<SoleOwner>() ||
        (existing_ != nullptr && !managed && existing_->reference.is_controller())) {
      return managed ? existing_->record : std::nullopt;
    }
    Record result{.uid = uid(), .origin = declaration_.origin, .displaced = displaced_};
    if (existing_ != nullptr) {
      result.original = managed ? existing_->record->original : existing_->reference;
    }
    // What `replace: true` displaced is remembered through later moves, for an undo.
    const std::optional<Record>& earlier =
        request_.written_record ? request_.written_record : request_.stored_record;
    if (displaced_.empty() && earlier) {
      result.displaced = earlier->displaced;
      std::erase_if(result.displaced, [&](const OwnerReference& entry) { return entry.uid == uid(); });
    }
    return result;
  }

  /// A reference without its record could never be released, and a record that is too long fails the write.
  bool fits(Record record) const {
    constexpr std::size_t annotation_limit = std::size_t{256} << 10U;
    const kube::Object& object = request_.write.object;
    const auto present = kube::lookup(object.annotations, filled_annotation);
    const std::size_t others =
        object.annotation_bytes - (present ? filled_annotation.size() + present->size() : 0);
    record.place_at(object);
    record.copied = true;
    return others + filled_annotation.size() + record.to_string().size() <= annotation_limit;
  }

  const Request& request_;
  const Declaration& declaration_;
  const ResolvedOwner& owner_;
  const std::vector<Entry>& entries_;
  const Entry* existing_ = existing_entry();
  const OwnerReference* stored_ = find_uid(request_.stored, uid());

  OwnerReferences references_;
  OwnerReferences displaced_;
  std::optional<std::size_t> vacancy_;  ///< Where a controller was removed.
};

Attachment attach(const Request& request, const Declaration& declaration, const Resolution& resolution,
                  const Classification& classification) {
  if (const auto* owner = resolution.as<ResolvedOwner>()) {
    return classification.failure ? Attachment(*classification.failure)
                                  : Attacher(request, declaration, *owner, classification.entries).run();
  }
  if (const auto* obstacle = resolution.as<Obstacle>()) {
    return *obstacle;
  }
  const auto* failure = resolution.as<Unavailable>();
  return failure != nullptr ? Attachment(*failure) : NothingToAttach{};
}

}  // namespace

Proposal rewrite(const Request& request, const Declaration& declaration, const Resolution& resolution,
                 const Classification& classification) {
  return {release(classification), attach(request, declaration, resolution, classification)};
}

}  // namespace ownerguard::policy
