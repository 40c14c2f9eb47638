#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace ownerguard::kube {

/// A uid in 16 bytes: a UUID's own, or a digest of anything else.
struct PackedUid {
  explicit PackedUid(std::string_view uid);

  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const PackedUid&) const = default;

  struct Hash {
    std::size_t operator()(const PackedUid& uid) const { return uid.high ^ uid.low; }
  };
};

}  // namespace ownerguard::kube
