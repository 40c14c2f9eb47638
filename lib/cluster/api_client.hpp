#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "async/task.hpp"
#include "cluster/credential_plugin.hpp"
#include "http/client.hpp"
#include "kube/resource.hpp"

namespace ownerguard::cluster {

/// One request. Path segments and query values are plain text: the client encodes them.
struct Call {
  std::string method = "GET";
  std::vector<std::string> path;
  std::vector<std::pair<std::string, std::string>> query;
  std::string accept = "application/json";
  std::string etag;
  std::string content_type = "application/json";
  std::string body;
  /// Without one, each attempt has the client's timeout, and a busy server is asked again a few times.
  async::Time deadline = async::Time::max();
  std::function<void(std::string_view)> sink;
};

/// A collection, or with a name one object.
std::vector<std::string> path_to(const kube::Resource& resource, std::string_view ns,
                                 std::string_view name = {});

inline constexpr const char* accept_metadata =
    "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";
inline constexpr const char* json_patch_type = "application/json-patch+json";

struct Reply {
  int status = 0;  ///< 0 if there was no whole answer.
  std::string body;
  std::string etag;
  std::chrono::seconds retry_after{};
  std::string failure;  ///< Why there was no answer.

  bool ok() const { return status / 100 == 2; }

  /// The string at a JSON pointer into the body, or nothing.
  std::string text_at(const std::string& pointer) const;

  /// What went wrong, fit for whoever made the write.
  std::string problem() const;
  /// The same with the API server's own message, for whoever runs us.
  std::string explanation() const;
};

/// Authenticated requests to one API server.
class ApiClient {
 public:
  /// Throws if the address or the credentials cannot be used.
  ApiClient(config::Connection connection, async::Clock::duration timeout);

  /// Every failure is a Reply, also one that the call's sink throws.
  async::Task<Reply> send(const Call& call);

  const config::Connection& connection() const { return connection_; }

 private:
  async::Task<Reply> attempt(const Call& call);
  void load_credential();
  http::Request to_request(const Call& call) const;

  config::Connection connection_;
  async::Clock::duration timeout_;
  std::string path_prefix_;
  bool secure_ = true;
  std::optional<http::Client> http_;
  Credential credential_;
  async::Time loaded_;
};

}  // namespace ownerguard::cluster
