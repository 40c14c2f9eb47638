#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "async/task.hpp"
#include "http/message.hpp"
#include "tls/context.hpp"

namespace ownerguard::http {

class Stream;

struct Origin {
  std::string host;  ///< A name, or an address without brackets.
  std::string port;
  std::string authority;    ///< For the Host header.
  std::string server_name;  ///< What the certificate must name.
};

struct Request {
  std::string method = "GET";
  std::string target;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
  async::Time deadline;

  /// If set, it is handed the body of a 200 in pieces as they arrive, starting with an empty one.
  std::function<void(std::string_view)> sink;
};

/// HTTP/1.1 to one server, over a pool of kept-alive connections. Requests never wait for each other.
class Client {
 public:
  explicit Client(Origin origin) : origin_(std::move(origin)) {}

  /// For new connections; the idle ones are closed. Null means plain HTTP.
  void use_tls(tls::Context context);

  /// Throws a std::runtime_error that says why there was no whole response.
  async::Task<Message> send(const Request& request);

 private:
  struct Idle {
    std::shared_ptr<Stream> stream;
    async::Time since;
  };

  std::shared_ptr<Stream> take_idle();
  async::Task<std::shared_ptr<Stream>> connect(async::Time deadline);
  async::Task<Message> exchange(std::shared_ptr<Stream> stream, const Request& request, bool& answered);
  std::string serialize(const Request& request) const;

  Origin origin_;
  tls::Context tls_;
  std::vector<Idle> idle_;
};

}  // namespace ownerguard::http
