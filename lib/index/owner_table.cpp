#include "index/owner_table.hpp"

namespace ownerguard::index {

OwnerKey::OwnerKey(std::string_view owner_uid, std::string_view name)
    : uid(owner_uid), name_hash(std::hash<std::string_view>()(name) >> 8U) {}

void OwnerTable::put(const kube::Object& object) {
  if (object.uid.empty()) {
    return;
  }
  const OwnerKey key(object.uid, object.name);
  erase(key.uid);
  auto& ns = *namespaces_.try_emplace(object.ns).first;
  ++ns.second;
  entries_.emplace(key.uid, Entry{&ns, key.name_hash, object.deletion});
}

void OwnerTable::erase(const PackedUid& uid) {
  const auto found = entries_.find(uid);
  if (found == entries_.end()) {
    return;
  }
  auto& [name, users] = *found->second.ns;
  if (--users == 0) {
    namespaces_.erase(namespaces_.find(name));
  }
  entries_.erase(found);
}

std::vector<PackedUid> OwnerTable::uids() const {
  std::vector<PackedUid> all;
  all.reserve(entries_.size());
  for (const auto& [uid, entry] : entries_) {
    all.push_back(uid);
  }
  return all;
}

std::optional<kube::Deletion> OwnerTable::find(const OwnerKey& key, std::string_view ns) const {
  const auto found = entries_.find(key.uid);
  if (found == entries_.end() || found->second.name_hash != key.name_hash || found->second.ns->first != ns) {
    return std::nullopt;
  }
  return kube::Deletion{found->second.deletion};
}

std::optional<std::string_view> OwnerTable::namespace_of(const PackedUid& uid) const {
  const auto found = entries_.find(uid);
  return found == entries_.end() ? std::nullopt : std::optional<std::string_view>(found->second.ns->first);
}

}  // namespace ownerguard::index
