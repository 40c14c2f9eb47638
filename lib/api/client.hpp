#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/credential_plugin.hpp"
#include "api/result.hpp"
#include "async/single_flight.hpp"
#include "http/client.hpp"
#include "kube/resource.hpp"

namespace ownerguard::api {

/// One request. Path segments and query values are plain text: the client encodes them.
struct Call {
  std::string method = "GET";
  std::vector<std::string> path;
  std::vector<std::pair<std::string, std::string>> query;
  std::string accept = "application/json";
  std::string etag;
  std::string content_type = "application/json";
  std::string body;
  async::Time deadline = async::Time::max();   ///< Without one, each attempt has the client's timeout.
  std::function<void(std::string_view)> sink;  ///< If set, it gets the body of a 200 as it arrives.
};

/// A collection, or with a name one object.
std::vector<std::string> path_to(const kube::Resource& resource, std::string_view ns,
                                 std::string_view name = {});

inline constexpr const char* accept_metadata =
    "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";
inline constexpr const char* json_patch_type = "application/json-patch+json";

/// A 2xx, or the 304 that answers a call with an etag.
struct Response {
  bool not_modified = false;
  std::string body;
  std::string etag;
};

/// Authenticated requests to one API server.
class Client {
 public:
  /// Throws if the address or the credentials cannot be used. A credential plugin runs in `background`.
  Client(Connection connection, async::Clock::duration timeout, async::TaskGroup& background);

  /// Retries a 429: until the call's deadline, or if it has none, a few times at the pace that the server
  /// asks for. An exception from the call's sink ends the call, and becomes its error.
  async::Task<Result<Response>> send(const Call& call);

  /// As send(), for a caller that retries by itself, or not at all.
  async::Task<Result<Response>> send_once(const Call& call);

  /// Runs the kubeconfig's credential plugin, unless it has given a credential already.
  async::Task<Result<>> log_in(async::Time deadline);

  const Connection& connection() const { return connection_; }

 private:
  bool uses_plugin() const;
  async::Task<Result<>> renew_credential(async::Time deadline);
  async::Task<> ask_plugin();
  void read_token();
  async::Task<Result<Response>> exchange(const Call& call);
  http::Request to_request(const Call& call) const;

  Connection connection_;
  async::Clock::duration timeout_;
  std::string path_prefix_;
  bool secure_ = true;
  std::optional<http::Client> http_;
  Credential credential_;
  async::Time token_read_at_;
  async::SingleFlight plugin_run_;
  Result<> plugin_result_;
};

}  // namespace ownerguard::api
