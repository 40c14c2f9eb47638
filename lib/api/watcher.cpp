#include "api/watcher.hpp"

#include <algorithm>
#include <utility>

namespace ownerguard::api {
namespace {

using namespace std::chrono_literals;

constexpr int gone = 410;

}  // namespace

SyncState state_after(const Error& error) {
  return error.has_code(403) || error.has_code(405) ? SyncState::forbidden : SyncState::failing;
}

void Watcher::on_listed(const kube::Object& object) {
  if (!unlisted_.empty()) {
    unlisted_.erase(kube::PackedUid(object.uid));
  }
  sink_.put(object);
}

Watcher::Step Watcher::on_list_end(const Result<codec::ListEnd>& end) {
  const auto deleted = std::exchange(unlisted_, {});
  if (!end) {
    return after_failure(end.error());
  }
  for (const kube::PackedUid& uid : deleted) {
    sink_.erase(uid);
  }
  // From version 0, a watch starts by sending every object again, which does no harm.
  resource_version_ = end->resource_version.empty() ? "0" : end->resource_version;
  watched_since_list_ = false;
  set_state(SyncState::healthy);
  return {next_request()};
}

void Watcher::on_watch_accepted() {
  watched_since_list_ = true;
  set_state(SyncState::healthy);
}

Result<> Watcher::on_event(const codec::WatchEvent& event) {
  using Type = codec::WatchEvent::Type;
  if (event.type == Type::error) {
    // 504 says that our version is ahead of the server's, which only a list mends.
    const bool needs_list = event.error_code == gone || event.error_code == 504;
    return Error(Status{.code = needs_list ? gone : std::max(event.error_code, 429)});
  }
  if (event.type == Type::stored) {
    sink_.put(event.object);
  } else if (event.type == Type::deleted) {
    sink_.erase(kube::PackedUid(event.object.uid));
  }
  resource_version_ = event.object.resource_version;
  return {};
}

Watcher::Step Watcher::on_watch_end(const Result<>& end, Duration lasted) {
  const bool expired = !end && end.error().has_code(gone);
  if (expired || (!end && may_hide_a_restore(end.error()))) {
    resource_version_.reset();
  }
  // A sink that was current until its watch expired stays healthy during the relist. One that was already
  // in trouble may have missed any amount.
  const bool was_in_trouble = backoff_ > shortest_backoff;
  if (!end && (!expired || was_in_trouble)) {
    return after_failure(end.error());
  }
  if (lasted <= 1s) {
    return after_backoff();  // Even a watch that ends without an error must not be reopened in a tight loop.
  }
  backoff_ = shortest_backoff;
  return {next_request()};
}

kube::OneOf<Watcher::List, Watcher::Watch, Watcher::Stop> Watcher::next_request() {
  if (resource_version_) {
    return Watch{*resource_version_};
  }
  const std::vector<kube::PackedUid> held = sink_.uids();
  unlisted_.reserve(held.size());
  unlisted_.insert(held.begin(), held.end());
  return List{};
}

Watcher::Step Watcher::after_backoff(Duration retry_after) {
  return {next_request(), retry_after, std::exchange(backoff_, std::min(2 * backoff_, longest_backoff))};
}

Watcher::Step Watcher::after_failure(const Error& error) {
  if (error.has_code(404)) {
    set_state(SyncState::unwatched);
    return {Stop{}};
  }
  set_state(state_after(error));
  return after_backoff(error.is<Status>() ? error.as<Status>()->retry_after : 0s);
}

// While the API server was out of reach, etcd may have been restored to an earlier revision. A watch from our
// later one would then be accepted and stay silent, so only a new list can be trusted. A proxy reports such
// an outage as 502 to 504. But if the server has answered a list since, it is only refusing watches.
bool Watcher::may_hide_a_restore(const Error& error) const {
  return error.is<NoAnswer>() || (error.as<Status>()->code > 500 && watched_since_list_);
}

void Watcher::set_state(SyncState state) {
  if (std::exchange(state_, state) != state) {
    sink_.set_state(state);
  }
}

}  // namespace ownerguard::api
