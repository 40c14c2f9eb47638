#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "kube/object.hpp"

namespace ownerguard::cluster {

/// A uid in 16 bytes: a UUID's own, or a digest of anything else.
struct PackedUid {
  explicit PackedUid(std::string_view uid);

  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const PackedUid&) const = default;
};

/// A uid and a name, as the table compares them.
struct OwnerKey {
  OwnerKey(std::string_view owner_uid, std::string_view name);

  PackedUid uid;
  std::uint64_t name_hash;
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
  void reserve(std::size_t count) { entries_.reserve(count); }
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

  struct Hash {
    std::size_t operator()(const PackedUid& uid) const { return uid.high ^ uid.low; }
  };

  Namespaces namespaces_;
  boost::unordered_flat_map<PackedUid, Entry, Hash> entries_;
};

}  // namespace ownerguard::cluster
