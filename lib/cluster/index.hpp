#pragma once

#include <functional>
#include <map>
#include <memory>

#include "async/loop.hpp"
#include "cluster/indexed_kind.hpp"
#include "cluster/source.hpp"

namespace ownerguard::cluster {

/// The owners of every kind that has been asked about. The first question about a kind starts filling it.
class Index {
 public:
  using Kind = std::shared_ptr<IndexedKind>;
  using Fill = std::function<async::Task<>(kube::Resource, Kind)>;

  Index(async::Loop& loop, Fill fill) : loop_(loop), fill_(std::move(fill)) {}

  const Kind& of(const kube::Resource& resource);

  /// An empty table for the caller to fill.
  const Kind& reset(const kube::Resource& resource);

  std::size_t count_objects() const;
  std::size_t count_kinds(IndexedKind::State state) const;

 private:
  async::Loop& loop_;
  Fill fill_;
  std::map<std::string, Kind> kinds_;
};

/// Fills a kind by one list: for files, which do not change, and for commands, which do not last.
Index::Fill list_once(Source& source);

}  // namespace ownerguard::cluster
