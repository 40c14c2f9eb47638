#include "cluster/api_client.hpp"

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "async/loop.hpp"
#include "text/file.hpp"
#include "text/quote.hpp"

namespace ownerguard::cluster {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;

std::string encode(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

Reply to_reply(http::Message message) {
  int seconds = 0;
  std::from_chars(message.retry_after.data(), message.retry_after.data() + message.retry_after.size(),
                  seconds);
  return {.status = message.status,
          .body = std::move(message.body),
          .etag = std::move(message.etag),
          .retry_after = std::chrono::seconds(std::clamp(seconds, 0, 60))};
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

std::string Reply::problem() const {
  if (status == 401) {
    return "the API server refused the credentials (401 Unauthorized); they may have expired";
  }
  return status == 0 ? failure : "the API server answered " + std::to_string(status);
}

std::string Reply::text_at(const std::string& pointer) const {
  const auto fields = nlohmann::json::parse(body, nullptr, false);
  const nlohmann::json::json_pointer place(pointer);
  return fields.contains(place) && fields[place].is_string() ? fields[place].get<std::string>() : "";
}

std::string Reply::explanation() const {
  const std::string message = status == 401 ? "" : text_at("/message").substr(0, 1000);
  return message.empty() ? problem() : problem() + ": " + text::one_line(message);
}

ApiClient::ApiClient(config::Connection connection, Clock::duration timeout)
    : connection_(std::move(connection)), timeout_(timeout) {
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
    load_credential();  // As with kubectl, none is ever sent in the clear.
  }
}

void ApiClient::load_credential() {
  loaded_ = Clock::now();
  if (!connection_.token_file.empty()) {
    std::istringstream(text::read_file(connection_.token_file)) >> credential_.token;
  } else if (!connection_.token.empty() || !connection_.plugin) {
    credential_.token = connection_.token;
  } else {
    credential_ = run_plugin(*connection_.plugin, connection_);
    if (!credential_.certificate.empty()) {
      http_->use_tls(tls::make_client_context(
          {credential_.certificate, credential_.key, connection_.tls.authorities}, connection_.verify));
    }
  }
}

Task<Reply> ApiClient::attempt(const Call& call) {
  Reply reply;
  try {
    if (secure_ && !connection_.token_file.empty() && Clock::now() - loaded_ > 1min) {
      load_credential();
    }
    const Credential first = credential_;
    http::Request request = to_request(call);
    reply = to_reply(co_await http_->send(request));
    if (reply.status != 401 || !secure_) {
      co_return reply;
    }
    if (credential_ == first) {
      load_credential();
    }
    if (credential_ != first) {
      request = to_request(call);
      reply = to_reply(co_await http_->send(request));
    }
  } catch (const std::runtime_error& error) {
    reply = Reply{.failure = error.what()};
  }
  co_return reply;
}

Task<Reply> ApiClient::send(const Call& call) {
  const int most_attempts = call.deadline == async::Time::max() ? 6 : 1;
  for (int attempts = 1;; ++attempts) {
    Reply reply = co_await attempt(call);
    if (reply.status != 429 || attempts == most_attempts) {
      co_return reply;
    }
    co_await async::sleep_for(reply.retry_after + async::jitter(attempts * 200ms));
  }
}

http::Request ApiClient::to_request(const Call& call) const {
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

}  // namespace ownerguard::cluster
