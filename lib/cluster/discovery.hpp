#pragma once

#include <array>

#include "async/signal.hpp"
#include "cluster/api_client.hpp"
#include "codec/discovery.hpp"
#include "kube/catalog.hpp"

namespace ownerguard::cluster {

/// The cluster's catalog. However many ask for a refresh, there is one at a time and ten a second at most.
class Discovery {
 public:
  explicit Discovery(ApiClient& api) : api_(api) {}

  const kube::Catalog& catalog() const { return catalog_; }

  /// Waits for a refresh that began no earlier than `since`. Returns why it failed, or nothing.
  async::Task<std::string> refresh(async::Time since, async::Time deadline);

 private:
  struct Document {
    std::string path;
    std::string etag;
    codec::Discovered content;
  };

  async::Task<> run_refresh(async::Time deadline);
  /// An API server that is starting answers discovery without the custom kinds.
  async::Task<std::string> check_started(async::Time deadline);
  async::Task<std::string> fetch(Document& document, async::Time deadline);
  void rebuild_catalog();

  static constexpr std::chrono::seconds least_patience{3};

  ApiClient& api_;
  /// A refresh that hangs holds up all later ones. So each gets twice the time that the last one took.
  async::Clock::duration patience_ = least_patience;
  std::array<Document, 2> documents_{{{.path = "api"}, {.path = "apis"}}};
  kube::Catalog catalog_;
  bool changed_ = false;
  bool running_ = false;
  async::Time last_attempt_;  ///< When the last one that has ended began.
  async::Time last_success_;
  std::string failure_;
  async::Signal ended_;
};

}  // namespace ownerguard::cluster
