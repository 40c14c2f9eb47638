#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kube/object.hpp"
#include "kube/packed_uid.hpp"

namespace ownerguard::index {

using kube::PackedUid;

/// A uid and a name, as the table compares them.
struct OwnerKey {
  OwnerKey(std::string_view owner_uid, std::string_view name);

  PackedUid uid;
  std::uint64_t name_hash;

  bool operator==(const OwnerKey&) const = default;
};

/// The objects of one kind by uid, in 32 bytes each.
class OwnerTable {
 public:
  OwnerTable() = default;
  OwnerTable(OwnerTable&&) = default;
  OwnerTable& operator=(OwnerTable&&) = default;
  ~OwnerTable() = default;

  void put(const kube::Object& object);
  void erase(const PackedUid& uid);
  std::vector<PackedUid> uids() const;
  std::size_t size() const { return entries_.size(); }

  /// How far its deletion has come, if an object with this uid and name is in this namespace.
  std::optional<kube::Deletion> find(const OwnerKey& key, std::string_view ns) const;

  /// The view lasts until the table changes.
  std::optional<std::string_view> namespace_of(const PackedUid& uid) const;

 private:
  /// Each name once, with the number of entries that point to it.
  using Namespaces = std::unordered_map<std::string, std::size_t>;

  struct Entry {
    Namespaces::value_type* ns;
    std::uint64_t name_hash : 56;
    kube::Deletion deletion : 8;
  };

  Namespaces namespaces_;
  boost::unordered_flat_map<PackedUid, Entry, PackedUid::Hash> entries_;
};

}  // namespace ownerguard::index
