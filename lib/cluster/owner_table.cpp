#include "cluster/owner_table.hpp"

#include <openssl/sha.h>

#include <array>
#include <cstring>

namespace ownerguard::cluster {
namespace {

/// Only the form that Kubernetes writes: uids are compared as text, so another spelling is another uid.
bool pack_uuid(std::string_view uid, PackedUid& packed) {
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (uid.size() != shape.size()) {
    return false;
  }
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const char letter = uid[i];
    const bool digit = letter >= '0' && letter <= '9';
    if (shape[i] == '-' ? letter != '-' : !digit && (letter < 'a' || letter > 'f')) {
      return false;
    }
    if (letter != '-') {
      std::uint64_t& half = i < shape.size() / 2 ? packed.high : packed.low;
      half = half << 4U | static_cast<unsigned>(digit ? letter - '0' : letter - 'a' + 10);
    }
  }
  return true;
}

}  // namespace

PackedUid::PackedUid(std::string_view uid) {
  if (!pack_uuid(uid, *this)) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(uid.data()), uid.size(), digest.data());
    std::memcpy(&high, digest.data(), sizeof high);
    std::memcpy(&low, digest.data() + sizeof high, sizeof low);
  }
}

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

}  // namespace ownerguard::cluster
