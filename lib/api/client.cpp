#include "api/client.hpp"

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <charconv>
#include <sstream>
#include <utility>

#include "async/loop.hpp"
#include "text/file.hpp"
#include "text/quote.hpp"

namespace ownerguard::api {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;

std::string encode(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

Result<Response> to_result(http::Message message) {
  if (message.status / 100 == 2 || message.status == 304) {
    return Response{message.status == 304, std::move(message.body), std::move(message.etag)};
  }
  int seconds = 0;
  std::from_chars(message.retry_after.data(), message.retry_after.data() + message.retry_after.size(),
                  seconds);
  return Error(
      Status{message.status, std::move(message.body), std::chrono::seconds(std::clamp(seconds, 0, 60))});
}

/// When to try again after a 429, if at all.
std::optional<async::Time> next_attempt(const Status& refusal, int attempts, async::Time deadline) {
  if (deadline == async::Time::max()) {
    constexpr int most_attempts = 6;
    return attempts < most_attempts
               ? std::optional(Clock::now() + refusal.retry_after + async::jitter(attempts * 200ms))
               : std::nullopt;
  }
  // A write is waiting. Retry-After is at least a second, which would use up most of a review's time.
  const async::Time next = Clock::now() + async::jitter(std::min(attempts, 4) * 100ms);
  return next < deadline ? std::optional(next) : std::nullopt;
}

}  // namespace

std::vector<std::string> path_to(const kube::Resource& resource, std::string_view ns, std::string_view name) {
  std::vector<std::string> path{"api", resource.version};
  if (!resource.group.empty()) {
    path = {"apis", resource.group, resource.version};
  }
  if (!ns.empty()) {
    path.insert(path.end(), {"namespaces", std::string(ns)});
  }
  path.push_back(resource.plural);
  if (!name.empty()) {
    path.emplace_back(name);
  }
  return path;
}

Client::Client(Connection connection, Clock::duration timeout, async::TaskGroup& background)
    : connection_(std::move(connection)),
      timeout_(timeout),
      plugin_run_(background, [this] { return ask_plugin(); }) {
  const auto url = boost::urls::parse_uri(connection_.server);
  if (!url || (url->scheme() != "https" && url->scheme() != "http") || url->host().empty()) {
    throw std::runtime_error("the server " + text::quote(connection_.server) + " is not an https:// address");
  }
  secure_ = url->scheme() == "https";
  path_prefix_ = std::string_view(url->encoded_path());
  path_prefix_.erase(path_prefix_.find_last_not_of('/') + 1);
  const std::string host = url->host_address();
  const int usual_port = secure_ ? 443 : 80;
  http_.emplace(
      http::Origin{.host = host,
                   .port = std::to_string(url->has_port() ? url->port_number() : usual_port),
                   .authority = std::string(url->encoded_host_and_port()),
                   .server_name = connection_.tls_server_name.empty() ? host : connection_.tls_server_name});
  if (secure_) {
    http_->use_tls(tls::make_client_context(connection_.tls, connection_.verify));
    read_token();  // As with kubectl, no credential is ever sent in the clear.
  }
}

bool Client::uses_plugin() const {
  return secure_ && connection_.plugin && connection_.token.empty() && connection_.token_file.empty();
}

void Client::read_token() {
  token_read_at_ = Clock::now();
  if (connection_.token_file.empty()) {
    credential_.token = connection_.token;
  } else {
    std::istringstream(text::read_file(connection_.token_file)) >> credential_.token;
  }
}

Task<> Client::ask_plugin() {
  Result<Credential> credential = co_await run_plugin(*connection_.plugin, connection_, timeout_);
  plugin_result_ = credential ? Result<>() : credential.error();
  try {
    if (credential && !credential->certificate.empty()) {
      http_->use_tls(tls::make_client_context(
          {credential->certificate, credential->key, connection_.tls.authorities}, connection_.verify));
    }
    if (credential) {
      credential_ = std::move(*credential);
    }
  } catch (const std::runtime_error& error) {
    plugin_result_ = Error(NoAnswer{error.what()});
  }
}

Task<Result<>> Client::log_in(async::Time deadline) {
  if (uses_plugin() && credential_ == Credential()) {
    co_return co_await renew_credential(deadline);
  }
  co_return Result<>();
}

Task<Result<>> Client::renew_credential(async::Time deadline) {
  if (uses_plugin()) {
    const bool ended = co_await plugin_run_.join(deadline);
    co_return ended ? plugin_result_ : Error(NoAnswer{"timed out while the credential plugin ran"});
  }
  try {
    read_token();
  } catch (const std::runtime_error& error) {
    co_return Error(NoAnswer{error.what()});
  }
  co_return Result<>();
}

Task<Result<Response>> Client::exchange(const Call& call) {
  try {
    const http::Request request = to_request(call);
    co_return to_result(co_await http_->send(request));
  } catch (const std::runtime_error& error) {
    async::rethrow_if_cancellation(error);
    co_return Error(NoAnswer{error.what()});
  }
}

Task<Result<Response>> Client::send_once(const Call& call) {
  const bool token_may_have_rotated =
      secure_ && !connection_.token_file.empty() && Clock::now() - token_read_at_ > 1min;
  if (token_may_have_rotated || (uses_plugin() && credential_ == Credential())) {
    const Result<> renewed = co_await renew_credential(call.deadline);
    if (!renewed) {
      co_return renewed.error();
    }
  }
  const Credential used = credential_;
  Result<Response> result = co_await exchange(call);
  if (result || !result.error().has_code(401) || !secure_) {
    co_return result;
  }
  if (credential_ == used) {
    const Result<> renewed = co_await renew_credential(call.deadline);
    if (!renewed) {
      co_return renewed.error();
    }
  }
  if (credential_ != used) {
    result = co_await exchange(call);
  }
  co_return result;
}

Task<Result<Response>> Client::send(const Call& call) {
  for (int attempts = 1;; ++attempts) {
    Result<Response> result = co_await send_once(call);
    if (result || !result.error().has_code(429)) {
      co_return result;
    }
    const Error throttled = result.error();
    const auto next = next_attempt(*throttled.as<Status>(), attempts, call.deadline);
    if (!next) {
      co_return result;
    }
    co_await async::sleep_until(*next);
  }
}

http::Request Client::to_request(const Call& call) const {
  http::Request request{
      .method = call.method,
      .target = path_prefix_,
      .headers = connection_.impersonation,
      .body = call.body,
      .deadline = call.deadline == async::Time::max() ? Clock::now() + timeout_ : call.deadline,
      .sink = call.sink};
  for (const std::string& segment : call.path) {
    request.target += '/' + encode(segment);
  }
  char separator = '?';
  for (const auto& [key, value] : call.query) {
    request.target += std::exchange(separator, '&') + key + '=' + encode(value);
  }
  request.headers.emplace_back("User-Agent", "ownerguard/" OWNERGUARD_VERSION);
  request.headers.emplace_back("Accept", call.accept);
  if (!credential_.token.empty()) {
    request.headers.emplace_back("Authorization", "Bearer " + credential_.token);
  }
  if (!call.etag.empty()) {
    request.headers.emplace_back("If-None-Match", call.etag);
  }
  if (!call.body.empty()) {
    request.headers.emplace_back("Content-Type", call.content_type);
  }
  return request;
}

}  // namespace ownerguard::api
