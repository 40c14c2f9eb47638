#include "http/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/beast/http/status.hpp>
#include <utility>

#include "http/parser.hpp"
#include "telemetry/log.hpp"

namespace ownerguard::http {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
namespace beast = boost::beast;

// For a handshake, for one request to arrive, and for one reply to leave.
constexpr auto transfer_time = 10s;
// The API server keeps a connection for 90 s, and must be the one to close it.
constexpr auto idle_time = 10min;
constexpr auto longest_queueing = 2s;
constexpr std::size_t header_limit = 16 << 10;

// Ordinary reviews are small and never queue. Larger ones share a budget, which bounds memory.
constexpr std::size_t small_body = 64 << 10;
constexpr std::size_t large_body_budget = 64 << 20;
constexpr std::size_t parser_padding = 64;  // So that simdjson need not copy the body.

Reply reply_to(const boost::system::error_code& error, std::size_t max_body) {
  if (error == beast::http::error::body_limit) {
    return {413, fmt::format("the body is larger than the limit of {} bytes\n", max_body)};
  }
  if (error == beast::http::error::header_limit) {
    return {431, fmt::format("the header is larger than the limit of {} bytes\n", header_limit)};
  }
  return {400, fmt::format("malformed HTTP: {}\n", error.message())};
}

}  // namespace

/// One request, as it is being read.
struct Session::Incoming {
  Incoming(std::string& unread_bytes, std::size_t max_body) : unread(unread_bytes) {
    parser.header_limit(header_limit);
    parser.body_limit(max_body);
  }

  std::string& unread;
  Parser<true> parser;
  boost::system::error_code error;
  async::Budget::Share share;
  const Stream::Consume parse = [this](std::string_view fresh) { error = parser.feed(unread, fresh); };
};

Sessions::Sessions(ServerOptions server_options, Handler& served)
    : options(std::move(server_options)),
      handler(served),
      large_bodies(std::max(large_body_budget, options.max_body)) {}

bool Sessions::evict_one() {
  // During a flood of silent connections, those are closed first, and not the API server's idle ones.
  const bool flooded = untried.size() > count() / 4;
  for (const auto* list : {flooded ? &untried : &proven, flooded ? &proven : &untried}) {
    const auto victim = std::ranges::find_if_not(*list, &Session::answering);
    if (victim != list->end()) {
      (*victim)->evict();
      return true;
    }
  }
  return false;
}

bool Sessions::shed() {
  constexpr std::size_t few = 16;
  if (count() <= few) {
    return false;
  }
  lowered_limit = count() * 3 / 4;
  lowered_until = Clock::now() + 1min;
  while (count() > lowered_limit && evict_one()) {
  }
  return count() <= lowered_limit;
}

bool Sessions::full() const {
  return count() >= (Clock::now() < lowered_until ? lowered_limit : options.max_connections);
}

Session::Session(Sessions& all, Socket socket)
    : all_(all),
      stream_(std::make_shared<Stream>(std::move(socket))),
      list_(&all.untried),
      place_(list_->insert(list_->end(), this)) {}

Session::~Session() {
  evict();
}

void Session::evict() {
  stream_->close();
  if (list_ != nullptr) {
    std::exchange(list_, nullptr)->erase(place_);
  }
}

void Session::mark_used() {
  if (list_ != nullptr) {
    all_.proven.splice(all_.proven.end(), *std::exchange(list_, &all_.proven), place_);
  }
}

Task<> Session::serve(std::unique_ptr<Session> session) {
  try {
    co_await session->run();
  } catch (const TransportError& error) {
    telemetry::log::debug("connection ended", {{"reason", error.what()}});
  } catch (const std::exception& error) {
    async::rethrow_if_cancellation(error);
    telemetry::log::error("request failed", {{"reason", error.what()}});
  }
}

Task<> Session::run() {
  stream_->expire_at(Clock::now() + transfer_time);
  if (all_.options.tls) {
    const tls::Context context = all_.options.tls();
    if (!context) {
      co_return;
    }
    co_await stream_->accept_tls(*context);
    // The API server may open a connection and then pool it without sending anything.
    stream_->expire_at(Clock::now() + idle_time);
  }
  for (bool keep_alive = true; keep_alive;) {
    std::string bytes;
    {
      Incoming request(unread_, all_.options.max_body);
      Parser<true>& parser = request.parser;
      if (unread_.empty()) {
        phase_ = Phase::idle;
        const bool open = co_await stream_->read(request.parse);
        if (!open) {
          co_return;
        }
      } else {
        request.parse({});
      }
      phase_ = Phase::receiving;
      stream_->expire_at(Clock::now() + transfer_time);
      std::optional<Reply> refusal = co_await receive(request);
      if (refusal) {
        request.share.reset();
        parser.message = {};
        co_await refuse(std::move(*refusal));
        co_return;
      }
      phase_ = Phase::answering;
      stream_->expire_at(async::Time::max());
      const Reply reply = co_await all_.handler.answer(parser.message);
      keep_alive = parser.keep_alive() && !all_.closing;
      bytes = serialize(reply, keep_alive, parser.message.method != "HEAD");
    }
    phase_ = Phase::receiving;
    mark_used();
    const auto now = Clock::now();
    stream_->expire_at(now + transfer_time);
    co_await stream_->write(bytes);
    stream_->expire_at(now + idle_time);
    if (!unread_.empty()) {
      co_await async::yield();  // A client that pipelines must not keep the loop to itself.
    }
  }
}

Task<std::optional<Reply>> Session::receive(Incoming& incoming) {
  const std::size_t max_body = all_.options.max_body;
  Parser<true>& parser = incoming.parser;
  Message& request = parser.message;
  async::Budget::Share& share = incoming.share;
  for (bool screened = false;;) {
    if (incoming.error) {
      co_return reply_to(incoming.error, max_body);
    }
    const bool header_just_ended = parser.is_header_done() && !std::exchange(screened, true);
    if (header_just_ended) {
      if (auto refusal = all_.handler.screen(request, stream_->has_verified_peer())) {
        co_return refusal;
      }
    }
    const std::size_t declared = screened ? parser.content_length().value_or(0) : 0;
    if (!share && std::max(declared, request.body.size()) > small_body) {
      const std::size_t size = declared > 0 ? declared : max_body;
      share = co_await all_.large_bodies.take(size, Clock::now() + longest_queueing);
      if (!share) {
        co_return Reply{503, "too many large requests are in flight\n"};
      }
      request.body.reserve(size + parser_padding);
    }
    if (parser.is_done()) {
      co_return std::nullopt;
    }
    if (header_just_ended) {
      request.body.reserve(declared + parser_padding);
      if (beast::iequals(request.expect, "100-continue")) {
        co_await stream_->write("HTTP/1.1 100 Continue\r\n\r\n");
      }
      incoming.parse({});
    } else {
      const bool open = co_await stream_->read(incoming.parse);
      if (!open) {
        throw TransportError("the client left in the middle of a request");
      }
    }
  }
}

Task<> Session::refuse(Reply reply) {
  const std::string bytes = serialize(reply, false, true);
  co_await stream_->write(bytes);
  // Closing with bytes unread would reset the connection, and the client might never see the reply.
  stream_->expire_at(Clock::now() + 1s);
  const Stream::Consume discard = [](std::string_view /*bytes*/) {};
  for (;;) {
    const bool open = co_await stream_->read(discard);
    if (!open) {
      co_return;
    }
    co_await async::yield();
  }
}

std::string Session::serialize(const Reply& reply, bool keep_alive, bool with_body) {
  std::string bytes;
  bytes.reserve(reply.body.size() + 160);
  bytes.append("HTTP/1.1 ").append(std::to_string(reply.status)).append(" ");
  bytes.append(std::string_view(obsolete_reason(static_cast<beast::http::status>(reply.status))));
  bytes.append("\r\nContent-Type: ").append(reply.content_type);
  bytes.append("\r\nContent-Length: ").append(std::to_string(reply.body.size()));
  if (!reply.allow.empty()) {
    bytes.append("\r\nAllow: ").append(reply.allow);
  }
  bytes.append(keep_alive ? "\r\n\r\n" : "\r\nConnection: close\r\n\r\n");
  if (with_body) {
    bytes += reply.body;
  }
  if (reply.status >= 400 && !reply.is_report) {
    all_.handler.note_refusal(reply);
  }
  return bytes;
}

}  // namespace ownerguard::http
