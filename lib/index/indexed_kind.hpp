#pragma once

#include <map>
#include <optional>

#include "api/watcher.hpp"
#include "async/signal.hpp"
#include "index/owner_table.hpp"
#include "kube/resource.hpp"

namespace ownerguard::index {

using api::SyncState;

/// One kind's table, how far it can be trusted, and who is waiting for it to change.
class IndexedKind final : public api::WatchSink {
 public:
  explicit IndexedKind(kube::Resource served) : resource(std::move(served)) {}

  void put(const kube::Object& object) override;
  void erase(const PackedUid& uid) override { table_.erase(uid); }
  std::vector<PackedUid> uids() const override { return table_.uids(); }
  void set_state(SyncState state) override;

  /// For a table that one list fills.
  void end_list(const api::Result<>& outcome);

  /// Empties the table for good. The next lookup starts a new one.
  void drop();

  SyncState state() const { return state_; }
  bool dropped() const { return dropped_; }

  /// Even a table that is out of date knows an object's namespace, which never changes.
  const OwnerTable& table() const { return table_; }

  /// Only a healthy table approves a reference.
  std::optional<kube::Deletion> approve(const OwnerKey& key, std::string_view ns) const {
    return state_ == SyncState::healthy ? table_.find(key, ns) : std::nullopt;
  }

  /// Waits until the uid is put or the state changes. False if the deadline came first.
  async::Task<bool> wait_for_change(PackedUid uid, async::Time deadline);

  const kube::Resource resource;
  const async::Time created = async::Clock::now();
  bool watched = false;  ///< Whether objects keep arriving after the first list.
  bool used = false;     ///< Set by each lookup, and cleared now and then to notice when they stop.

 private:
  SyncState state_ = SyncState::filling;
  bool dropped_ = false;
  OwnerTable table_;
  std::multimap<PackedUid, async::Signal> waiters_;
};

}  // namespace ownerguard::index
