#include "index/indexed_kind.hpp"

#include <memory>

namespace ownerguard::index {

void IndexedKind::put(const kube::Object& object) {
  table_.put(object);
  if (waiters_.empty()) {
    return;
  }
  for (auto [waiter, end] = waiters_.equal_range(PackedUid(object.uid)); waiter != end; ++waiter) {
    waiter->second.notify();
  }
}

void IndexedKind::set_state(SyncState state) {
  state_ = state;
  for (auto& [uid, signal] : waiters_) {
    signal.notify();
  }
}

void IndexedKind::end_list(const api::Result<>& outcome) {
  set_state(outcome ? SyncState::healthy : api::state_after(outcome.error()));
}

void IndexedKind::drop() {
  table_ = OwnerTable();
  dropped_ = true;
  set_state(SyncState::unwatched);
}

async::Task<bool> IndexedKind::wait_for_change(PackedUid uid, async::Time deadline) {
  const auto waiter = waiters_.emplace(std::piecewise_construct, std::tuple(uid), std::tuple());
  const auto leave = [this, waiter](async::Signal* /*signal*/) { waiters_.erase(waiter); };
  const std::unique_ptr<async::Signal, decltype(leave)> signal(&waiter->second, leave);
  co_return co_await signal->wait(deadline);
}

}  // namespace ownerguard::index
