#include "engine/conflict_tracker.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "policy/rules/contested_object.hpp"

namespace ownerguard::engine {
namespace {

constexpr auto window = std::chrono::minutes(10);
constexpr std::hash<std::string_view> hash;

}  // namespace

std::optional<policy::Explanation> ConflictTracker::observe(const policy::Write& write, Time now) {
  if (!write.old || write.dry_run || write.terminating()) {
    return std::nullopt;
  }
  std::optional<policy::Explanation> fight;
  const policy::ContentChange& content = write.content;
  if (!content.keys.empty() &&
      keeps_reversing(hash(write.uid()), content.digest_before ^ content.digest_after, *write.old, now)) {
    fight = policy::rules::content_keeps_flipping(write);
  }
  const kube::OwnerReference* from = find_controller(write.old->owners);
  const kube::OwnerReference* to = find_controller(write.object.owners);
  if (from != nullptr && to != nullptr && from->uid != to->uid &&
      keeps_reversing(~hash(write.uid()), hash(from->uid) ^ hash(to->uid), *write.old, now)) {
    fight = policy::rules::controller_keeps_flipping(*from, *to);
  }
  return fight;
}

// The order of the states is ignored. If this replica sees A become B twice, another one saw B become A.
bool ConflictTracker::keeps_reversing(std::uint64_t subject, std::uint64_t states, const kube::Object& old,
                                      Time now) {
  History& history = history_of(subject);
  const std::uint64_t version = hash(old.resource_version);
  const bool retry = std::exchange(history.version, version) == version;
  if (std::exchange(history.states, states) != states) {
    return false;
  }
  if (!retry) {
    std::shift_right(history.reversals.begin(), history.reversals.end(), 1);
    history.reversals.front() = now;
  }
  const auto& third_latest = history.reversals.back();
  return third_latest && now - *third_latest <= window;
}

ConflictTracker::History& ConflictTracker::history_of(std::uint64_t subject) {
  if (const auto found = recent_.find(subject); found != recent_.end()) {
    return found->second;
  }
  const auto earlier = older_.extract(subject);
  if (recent_.size() >= capacity / 2) {
    older_ = std::exchange(recent_, {});
  }
  return recent_[subject] = earlier ? earlier.mapped() : History();
}

}  // namespace ownerguard::engine
