#pragma once

#include <prometheus/counter.h>

#include <functional>
#include <map>
#include <memory>

#include "api/source.hpp"
#include "async/task_group.hpp"
#include "index/indexed_kind.hpp"

namespace ownerguard::api {
class Client;
}

namespace ownerguard::index {

/// The owners of every kind that has been asked about. The first question about a kind starts filling it.
class Index {
 public:
  using Kind = std::shared_ptr<IndexedKind>;
  using Fill = std::function<async::Task<>(Kind)>;

  /// The fills run in `background`, which must end before anything that they use.
  Index(async::TaskGroup& background, Fill fill) : background_(background), fill_(std::move(fill)) {}

  const Kind& of(const kube::Resource& resource);

  /// An empty table for the caller to fill.
  const Kind& reset(const kube::Resource& resource);

  /// Among the kinds that are indexed already, one with an object of this uid and name that could own a
  /// dependent in this namespace. Null if there is none.
  const kube::Resource* kind_holding(const OwnerKey& key, std::string_view dependent_ns) const;

  std::size_t count_objects() const;
  std::size_t count_kinds(SyncState state) const;

 private:
  async::TaskGroup& background_;
  Fill fill_;
  std::map<std::string, Kind> kinds_;
};

/// Fills a kind by one list: for files, which do not change, and for commands, which do not last.
Index::Fill list_once(api::Source& source);

/// Keeps a kind current by a watch, until it has gone unused for an hour.
Index::Fill watch_while_used(api::Client& client, prometheus::Counter& lists);

}  // namespace ownerguard::index
