#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "policy/finding.hpp"
#include "policy/write.hpp"

namespace ownerguard::engine {

/// Notices objects whose content or controller keeps going back and forth. It keeps only hashes, for at most
/// `capacity` objects.
class ConflictTracker {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr std::size_t capacity = 32768;

  /// Takes note of an allowed write, and explains the fight if this is the third reversal in ten minutes.
  std::optional<policy::Explanation> observe(const policy::Write& write, Time now);

  std::size_t size() const { return recent_.size() + older_.size(); }

 private:
  struct History {
    std::uint64_t states = 0;   ///< A hash of the states before and after the last change, in either order.
    std::uint64_t version = 0;  ///< A hash of the resourceVersion before that change, to recognise a retry.
    std::array<std::optional<Time>, 3> reversals;  ///< Latest first.
  };

  bool keeps_reversing(std::uint64_t subject, std::uint64_t states, const kube::Object& old, Time now);
  History& history_of(std::uint64_t subject);

  // When the recent half is full, the older one is forgotten.
  std::unordered_map<std::uint64_t, History> recent_;
  std::unordered_map<std::uint64_t, History> older_;
};

}  // namespace ownerguard::engine
