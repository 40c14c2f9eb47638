#pragma once

#include <openssl/types.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "async/task.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

namespace ownerguard::http {

/// A connection failed, timed out, or carried something that is not HTTP.
class TransportError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, async::Executor>;

/// A TCP connection with a deadline, plain or TLS. Every operation throws TransportError.
///
/// OpenSSL reads and writes the socket itself, and Asio only says when to. asio::ssl::stream would copy each
/// byte twice more and hold 68 KiB of buffers for every idle connection.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  using Consume = std::function<void(std::string_view)>;

  explicit Stream(Socket socket);

  async::Task<> connect(boost::asio::ip::tcp::endpoint endpoint);
  async::Task<> accept_tls(SSL_CTX& context);
  async::Task<> connect_tls(SSL_CTX& context, const std::string& server_name);

  /// Waits for some bytes and lends them to `consume`, which must copy what it keeps: all streams share one
  /// buffer. False at the end of the stream.
  async::Task<bool> read(const Consume& consume);
  async::Task<> write(std::string_view bytes);

  /// Closes the stream at that time. Moving the deadline later costs no system call.
  void expire_at(async::Time deadline);
  bool expired() const { return expired_; }

  /// Ends whatever is waiting on the stream.
  void close();

  bool has_verified_peer() const;

 private:
  struct FreeSsl {
    void operator()(SSL* ssl) const;
  };

  void prepare_socket();
  void begin_tls(SSL_CTX& context);
  async::Task<> handshake();

  /// Waits until the socket is ready for what a failed call needs, or throws why it failed.
  async::Task<> wait_to_retry(long result, Socket::wait_type plain_need);
  async::Task<> wait(Socket::wait_type need);
  void arm_timer();

  Socket socket_;
  std::unique_ptr<SSL, FreeSsl> ssl_;
  boost::asio::steady_timer timer_;
  async::Time deadline_ = async::Time::max();
  bool expired_ = false;
  bool just_wrote_ = false;
};

}  // namespace ownerguard::http
