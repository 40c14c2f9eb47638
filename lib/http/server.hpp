#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "async/loop.hpp"
#include "http/message.hpp"
#include "tls/context.hpp"

namespace ownerguard::http {

struct Reply {
  int status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  std::string_view allow;  ///< For a 405.
  bool is_report = false;  ///< The status reports our health, and is not counted as a refusal.
};

/// What a Server serves.
class Handler {
 public:
  Handler() = default;
  Handler(const Handler&) = delete;
  Handler& operator=(const Handler&) = delete;
  virtual ~Handler() = default;

  /// Called with the header alone. A reply refuses the request before its body is read.
  virtual std::optional<Reply> screen(const Message& header, bool verified_peer) = 0;

  virtual async::Task<Reply> answer(Message& request) = 0;

  /// Called for every refusal, the server's own included.
  virtual void note_refusal(const Reply& reply) = 0;
};

struct ServerOptions {
  std::string address;  ///< `host:port`, `[v6]:port`, or `:port` for every address of both families.
  std::size_t max_body = 0;
  std::size_t max_connections = 0;
  std::function<tls::Context()> tls;  ///< Asked for each new connection. Unset for plain HTTP.
};

/// HTTP/1.1 with keep-alive, within fixed limits on connections, time and bytes in flight.
class Server {
 public:
  /// Binds at once, and throws if it cannot.
  Server(async::Loop& loop, ServerOptions options, Handler& handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  void start();

  /// From now on, every reply says `Connection: close`.
  void discourage_reuse();

  /// Stops accepting, and waits for the requests that have begun.
  async::Task<> finish(async::Time deadline);

  std::string local_address() const;
  std::size_t connections() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ownerguard::http
