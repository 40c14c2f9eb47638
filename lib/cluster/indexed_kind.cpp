#include "cluster/indexed_kind.hpp"

#include <utility>

namespace ownerguard::cluster {

void IndexedKind::set_state(State state) {
  if (std::exchange(state_, state) != state) {
    notify_all();
  }
}

void IndexedKind::put(const kube::Object& object) {
  table_.put(object);
  if (subscribers_.empty()) {
    return;
  }
  for (auto [at, end] = subscribers_.equal_range(PackedUid(object.uid)); at != end; ++at) {
    at->second->notify();
  }
}

void IndexedKind::replace(OwnerTable table) {
  table_ = std::move(table);
  notify_all();
}

void IndexedKind::notify_all() {
  for (const auto& [uid, signal] : subscribers_) {
    signal->notify();
  }
}

}  // namespace ownerguard::cluster
