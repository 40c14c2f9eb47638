#include "index/index.hpp"

#include <algorithm>

#include "api/watch_driver.hpp"
#include "async/loop.hpp"

namespace ownerguard::index {
namespace {

using async::Task;

Task<> fill_by_list(api::Source& source, Index::Kind kind) {
  const std::string everywhere;
  const codec::VisitObject put = [&kind](const kube::Object& object) { kind->put(object); };
  kind->end_list(co_await source.list(kind->resource, everywhere, put));
}

Task<> until_unused(IndexedKind& kind) {
  do {
    co_await async::sleep_for(std::chrono::hours(1));
  } while (std::exchange(kind.used, false));
}

Task<> fill_by_watch(api::Client& client, prometheus::Counter& lists, Index::Kind kind) {
  if (!kind->resource.watchable) {
    kind->set_state(SyncState::unwatched);
    co_return;
  }
  kind->watched = true;
  co_await async::first_of(api::list_and_watch(client, kind->resource, *kind, lists), until_unused(*kind));
  kind->drop();
}

}  // namespace

const Index::Kind& Index::of(const kube::Resource& resource) {
  Kind& kind = kinds_[resource.qualified_name()];
  if (!kind || kind->dropped()) {
    kind = std::make_shared<IndexedKind>(resource);
    background_.spawn(fill_(kind));
  }
  kind->used = true;
  return kind;
}

const Index::Kind& Index::reset(const kube::Resource& resource) {
  return kinds_[resource.qualified_name()] = std::make_shared<IndexedKind>(resource);
}

const kube::Resource* Index::kind_holding(const OwnerKey& key, std::string_view dependent_ns) const {
  for (const auto& [name, kind] : kinds_) {
    if (kind->approve(key, kind->resource.scope_for(dependent_ns))) {
      return &kind->resource;
    }
  }
  return nullptr;
}

std::size_t Index::count_objects() const {
  std::size_t count = 0;
  for (const auto& [name, kind] : kinds_) {
    count += kind->table().size();
  }
  return count;
}

std::size_t Index::count_kinds(SyncState state) const {
  return std::ranges::count_if(kinds_, [&](const auto& entry) { return entry.second->state() == state; });
}

Index::Fill list_once(api::Source& source) {
  return [&source](Index::Kind kind) { return fill_by_list(source, std::move(kind)); };
}

Index::Fill watch_while_used(api::Client& client, prometheus::Counter& lists) {
  return [&client, &lists](Index::Kind kind) { return fill_by_watch(client, lists, std::move(kind)); };
}

}  // namespace ownerguard::index
