#include "policy/gc/dependent.hpp"

#include "kube/names.hpp"

namespace ownerguard::policy::gc {

const OwnerStatus& Dependent::owner(std::size_t position) {
  std::optional<OwnerStatus>& status = statuses_[position];
  if (status) {
    return *status;
  }
  const kube::OwnerReference& reference = references_[position];
  if (reference.uid.empty()) {
    return status.emplace(OwnerMissing{});
  }
  if (reference.uid == object_.uid && has_own_name(position)) {
    return status.emplace(OwnerFound{});  // No lookup would find an object that is only now being created.
  }
  return status.emplace(facts_.owner(reference, object_.ns));
}

const OwnerStatus& Dependent::locate_owner(std::size_t position) {
  if (const auto* missing = owner(position).as<OwnerMissing>();
      missing != nullptr && missing->may_be_elsewhere) {
    statuses_[position] = facts_.locate(references_[position], object_.ns);
  }
  return owner(position);
}

bool Dependent::has_own_name(std::size_t position) const {
  const kube::OwnerReference& reference = references_[position];
  return reference.name == object_.name &&
         kube::names_kind(reference, kube::split_api_version(object_.api_version).group, object_.kind);
}

const Dependent::Summary& Dependent::summary() {
  if (summary_) {
    return *summary_;
  }
  Summary& all = summary_.emplace(Summary{});
  for (std::size_t position = 0; position < references_.size(); ++position) {
    const OwnerStatus& status = owner(position);
    all.stalled |= stalls_collector(status);
    all.unreadable |= status.is<Unreadable>();
    if (all.failure == nullptr) {
      all.failure = status.as<Unavailable>();
    }
    const auto* found = status.as<OwnerFound>();
    if (found != nullptr && found->deletion != kube::Deletion::foreground) {
      const std::string_view uid = references_[position].uid;
      all.several_keep |= all.keeping_uid.value_or(uid) != uid;
      all.keeping_uid = uid;
    }
  }
  return all;
}

Fate Dependent::fate(std::size_t dangling_position) {
  const Summary& all = summary();
  if (all.stalled) {
    return Fate::stalled;
  }
  if (all.keeping_uid) {
    const bool kept_by_another = all.several_keep || all.keeping_uid != references_[dangling_position].uid;
    return kept_by_another ? Fate::stripped : Fate::leaked;
  }
  if (all.failure != nullptr) {
    return Fate::unavailable;
  }
  return all.unreadable ? Fate::unreadable : Fate::deleted;
}

}  // namespace ownerguard::policy::gc
