#include "http/client.hpp"

#include <algorithm>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "async/loop.hpp"
#include "http/parser.hpp"
#include "http/stream.hpp"

namespace ownerguard::http {
namespace {

using namespace std::chrono_literals;
namespace asio = boost::asio;
using asio::ip::tcp;
using async::Clock;
using async::Task;

constexpr std::size_t most_idle = 32;
constexpr auto longest_idle = 60s;  // The API server closes an idle connection after 90 s.
constexpr auto longest_connect = 10s;
constexpr std::size_t largest_response = 64 << 20;  // Lists and watches are streamed, and have no limit.

Task<std::vector<tcp::endpoint>> resolve(const Origin& origin) {
  boost::system::error_code error;
  std::vector<tcp::endpoint> endpoints;
  const auto address = asio::ip::make_address(origin.host, error);
  if (!error) {
    endpoints.emplace_back(address, static_cast<std::uint16_t>(std::stoi(origin.port)));
    co_return endpoints;
  }
  asio::ip::basic_resolver<tcp, async::Executor> resolver(co_await asio::this_coro::executor);
  const auto results = co_await resolver.async_resolve(
      origin.host, origin.port, asio::redirect_error(asio::use_awaitable_t<async::Executor>(), error));
  if (error) {
    throw TransportError(error.message());
  }
  endpoints.assign(results.begin(), results.end());
  co_return endpoints;
}

/// A review takes several turns of the event loop, and waits in each for one slice of a list to be decoded.
Task<> feed_in_slices(const std::function<void(std::string_view)>& sink, std::string_view bytes) {
  constexpr std::size_t slice = 4096;
  do {
    sink(bytes.substr(0, slice));
    bytes.remove_prefix(std::min(slice, bytes.size()));
    co_await async::yield();
  } while (!bytes.empty());
}

}  // namespace

void Client::use_tls(tls::Context context) {
  tls_ = std::move(context);
  idle_.clear();
}

Task<Message> Client::send(const Request& request) {
  bool answered = false;
  if (const auto pooled = take_idle()) {
    try {
      co_return co_await exchange(pooled, request, answered);
    } catch (const TransportError&) {
      idle_.clear();  // Whatever broke this one has most likely broken them all.
      if (answered || pooled->expired()) {
        throw;
      }
    }
  }
  const auto fresh = co_await connect(request.deadline);
  co_return co_await exchange(fresh, request, answered);
}

std::shared_ptr<Stream> Client::take_idle() {
  std::erase_if(idle_, [now = Clock::now()](const Idle& idle) { return now - idle.since > longest_idle; });
  if (idle_.empty()) {
    return nullptr;
  }
  auto stream = std::move(idle_.back().stream);
  idle_.pop_back();
  return stream;
}

Task<std::shared_ptr<Stream>> Client::connect(async::Time deadline) {
  const async::Executor executor = co_await asio::this_coro::executor;
  const auto endpoints = co_await resolve(origin_);
  std::string failure = "the host has no address";
  for (const tcp::endpoint& endpoint : endpoints) {
    const auto stream = std::make_shared<Stream>(Socket(executor));
    stream->expire_at(std::min(deadline, Clock::now() + longest_connect));
    try {
      co_await stream->connect(endpoint);
    } catch (const TransportError& error) {
      failure = error.what();
      continue;
    }
    if (tls_) {
      co_await stream->connect_tls(*tls_, origin_.server_name);
    }
    co_return stream;
  }
  throw TransportError(failure);
}

Task<Message> Client::exchange(std::shared_ptr<Stream> stream, const Request& request, bool& answered) {
  stream->expire_at(request.deadline);
  const std::string bytes = serialize(request);
  co_await stream->write(bytes);

  Parser<false> parser;
  parser.header_limit(32 << 10);
  parser.body_limit(std::numeric_limits<std::uint64_t>::max());
  Message& response = parser.message;
  std::string unread;
  boost::system::error_code error;
  const Stream::Consume parse = [&](std::string_view fresh) { error = parser.feed(unread, fresh); };
  while (!parser.is_done()) {
    const bool open = co_await stream->read(parse);
    if (!open) {
      if (!parser.is_header_done() || !parser.need_eof() || parser.chunked() || parser.content_length()) {
        throw TransportError("the connection was closed");
      }
      break;
    }
    answered = true;
    if (!error && parser.is_header_done()) {
      error = parser.feed(unread, {});
    }
    if (error || response.body.size() > largest_response) {
      throw TransportError(error ? "malformed HTTP: " + error.message()
                                 : "the response is larger than 64 MiB");
    }
    if (request.sink && parser.is_header_done() && response.status == 200) {
      co_await feed_in_slices(request.sink, response.body);
      response.body.clear();
    }
  }
  if (parser.is_done() && parser.keep_alive() && unread.empty() && idle_.size() < most_idle) {
    stream->expire_at(async::Time::max());
    idle_.push_back({stream, Clock::now()});
  }
  co_return std::move(response);
}

std::string Client::serialize(const Request& request) const {
  std::string bytes = request.method + " " + request.target + " HTTP/1.1\r\nHost: " + origin_.authority;
  for (const auto& [name, value] : request.headers) {
    if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' '; })) {
      throw std::runtime_error("the " + name + " header would contain a control character");
    }
    bytes.append("\r\n").append(name).append(": ").append(value);
  }
  if (!request.body.empty()) {
    bytes.append("\r\nContent-Length: ").append(std::to_string(request.body.size()));
  }
  return bytes.append("\r\n\r\n").append(request.body);
}

}  // namespace ownerguard::http
