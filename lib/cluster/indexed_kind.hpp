#pragma once

#include <map>
#include <optional>

#include "async/signal.hpp"
#include "cluster/owner_table.hpp"

namespace ownerguard::cluster {

/// One kind's table, how far it can be trusted, and who is waiting for news of it.
class IndexedKind {
 public:
  enum class State : std::uint8_t {
    filling,
    healthy,
    failing,    ///< Out of date. It still knows namespaces, which never change, but approves nothing.
    forbidden,  ///< As failing, but the role may leave the kind out on purpose.
    unindexed,  ///< The kind cannot be watched.
  };

  State state() const { return state_; }
  void set_state(State state);

  const OwnerTable& table() const { return table_; }
  void put(const kube::Object& object);
  void erase(const kube::Object& object) { table_.erase(PackedUid(object.uid)); }
  void replace(OwnerTable table);

  std::optional<kube::Deletion> approve(const OwnerKey& key, std::string_view ns) const {
    return state_ == State::healthy ? table_.find(key, ns) : std::nullopt;
  }

  /// While it lives, `signal` is notified when the uid arrives or the state changes.
  class Subscription {
   public:
    Subscription(IndexedKind& kind, const PackedUid& uid, async::Signal& signal)
        : kind_(kind), place_(kind.subscribers_.emplace(uid, &signal)) {}
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription() { kind_.subscribers_.erase(place_); }

   private:
    IndexedKind& kind_;
    std::multimap<PackedUid, async::Signal*>::iterator place_;
  };

  bool watched = false;  ///< Whether objects keep arriving after the first list.
  bool used = false;     ///< Set by each lookup, and cleared by the watcher.
  bool dropped = false;  ///< Nothing fills it any more. The next lookup starts afresh.

 private:
  void notify_all();

  State state_ = State::filling;
  OwnerTable table_;
  std::multimap<PackedUid, async::Signal*> subscribers_;
};

}  // namespace ownerguard::cluster
