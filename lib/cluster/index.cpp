#include "cluster/index.hpp"

#include <algorithm>

namespace ownerguard::cluster {
namespace {

async::Task<> fill_by_list(Source& source, kube::Resource resource, Index::Kind kind) {
  const std::string everywhere;
  const codec::VisitObject put = [&kind](const kube::Object& object) { kind->put(object); };
  const std::string failure = co_await source.list(resource, everywhere, put);
  kind->set_state(failure.empty() ? IndexedKind::State::healthy : IndexedKind::State::failing);
}

}  // namespace

const Index::Kind& Index::of(const kube::Resource& resource) {
  Kind& kind = kinds_[resource.qualified_name()];
  if (!kind || kind->dropped) {
    kind = std::make_shared<IndexedKind>();
    loop_.spawn(fill_(resource, kind));
  }
  kind->used = true;
  return kind;
}

const Index::Kind& Index::reset(const kube::Resource& resource) {
  return kinds_[resource.qualified_name()] = std::make_shared<IndexedKind>();
}

std::size_t Index::count_objects() const {
  std::size_t count = 0;
  for (const auto& [name, kind] : kinds_) {
    count += kind->table().size();
  }
  return count;
}

std::size_t Index::count_kinds(IndexedKind::State state) const {
  return std::ranges::count_if(kinds_, [&](const auto& entry) { return entry.second->state() == state; });
}

Index::Fill list_once(Source& source) {
  return [&source](kube::Resource resource, Index::Kind kind) {
    return fill_by_list(source, std::move(resource), std::move(kind));
  };
}

}  // namespace ownerguard::cluster
