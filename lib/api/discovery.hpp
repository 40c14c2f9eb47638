#pragma once

#include <array>

#include "api/client.hpp"
#include "codec/discovery.hpp"
#include "kube/catalog.hpp"

namespace ownerguard::api {

/// The cluster's catalog. However many ask for a refresh, there is one at a time and ten a second at most.
class Discovery {
 public:
  static constexpr std::chrono::seconds shortest_timeout{3};

  Discovery(Client& client, async::TaskGroup& background)
      : client_(client), refreshing_(background, [this] { return run_refresh(); }) {}

  const kube::Catalog& catalog() const { return catalog_; }

  /// Waits for a refresh that began no earlier than `since`.
  async::Task<Result<>> refresh(async::Time since, async::Time deadline);

 private:
  struct Document {
    std::string path;
    std::string etag;
    codec::Discovered content;
  };

  async::Task<> run_refresh();
  async::Task<Result<>> fetch_all();
  /// An API server that is still starting answers discovery without the custom kinds.
  async::Task<Result<>> check_started();
  async::Task<Result<>> fetch(Document& document);
  void rebuild_catalog();

  Client& client_;
  async::SingleFlight refreshing_;
  async::Time deadline_;  ///< Of the refresh that is running.
  /// A refresh that hangs holds up all later ones. So each has a timeout: twice the time that the
  /// last one took.
  async::Clock::duration timeout_ = shortest_timeout;
  std::array<Document, 2> documents_{{{.path = "api"}, {.path = "apis"}}};
  kube::Catalog catalog_;
  bool changed_ = false;
  async::Time last_start_;          ///< The start of the latest refresh that has ended.
  async::Time last_success_start_;  ///< The start of the latest one that succeeded.
  Result<> last_result_;
};

}  // namespace ownerguard::api
