#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "api/result.hpp"
#include "codec/streams.hpp"
#include "kube/packed_uid.hpp"

namespace ownerguard::api {

/// How far a copy of one resource's objects can be trusted.
enum class SyncState : std::uint8_t {
  filling,  ///< The first list has not ended.
  healthy,
  failing,    ///< Changes are being missed.
  forbidden,  ///< As failing, but the role or the server may refuse it for good.
  unwatched,  ///< The resource cannot be watched, or is no longer served.
};

/// The state that a failed list or watch leaves.
SyncState state_after(const Error& error);

/// Receives the changes to one resource. It may keep as few of the objects as it likes.
class WatchSink {
 public:
  WatchSink() = default;
  WatchSink(const WatchSink&) = delete;
  WatchSink& operator=(const WatchSink&) = delete;
  virtual ~WatchSink() = default;

  /// An object was added or modified. A relist repeats every object.
  virtual void put(const kube::Object& object) = 0;

  /// An object was deleted, as a watch event says or as a relist shows by leaving it out.
  virtual void erase(const kube::PackedUid& uid) = 0;

  /// The objects that the sink keeps, against which a relist is compared.
  virtual std::vector<kube::PackedUid> uids() const = 0;

  virtual void set_state(SyncState state) = 0;
};

/// The list-and-watch protocol as a state machine, with no socket and no clock. Its driver makes the request
/// that each Step asks for, and reports what happens.
class Watcher {
 public:
  using Duration = std::chrono::steady_clock::duration;

  struct List {
    bool operator==(const List&) const = default;
  };
  struct Watch {
    std::string resource_version;
    bool operator==(const Watch&) const = default;
  };
  struct Stop {
    bool operator==(const Stop&) const = default;
  };

  struct Step {
    kube::OneOf<List, Watch, Stop> request;
    Duration retry_after{};  ///< Wait this long first, as the server asked.
    Duration backoff{};      ///< And up to this much longer, with jitter.
  };

  explicit Watcher(WatchSink& sink) : sink_(sink) {}

  Step start() { return {next_request()}; }

  void on_listed(const kube::Object& object);
  Step on_list_end(const Result<codec::ListEnd>& end);

  void on_watch_accepted();

  /// An error event gives an error. The driver then ends the watch, and reports it to on_watch_end().
  Result<> on_event(const codec::WatchEvent& event);
  Step on_watch_end(const Result<>& end, Duration lasted);

  SyncState state() const { return state_; }

  static constexpr Duration shortest_backoff = std::chrono::milliseconds(200);
  static constexpr Duration longest_backoff = std::chrono::seconds(10);

 private:
  kube::OneOf<List, Watch, Stop> next_request();
  Step after_backoff(Duration retry_after = {});
  Step after_failure(const Error& error);
  bool may_hide_a_restore(const Error& error) const;
  void set_state(SyncState state);

  WatchSink& sink_;
  SyncState state_ = SyncState::filling;
  std::optional<std::string> resource_version_;  ///< Where a watch resumes. Without one, a list is needed.
  bool watched_since_list_ = false;
  Duration backoff_ = shortest_backoff;
  /// During a list: what the sink held when it began, and the list has not yet shown.
  boost::unordered_flat_set<kube::PackedUid, kube::PackedUid::Hash> unlisted_;
};

}  // namespace ownerguard::api
