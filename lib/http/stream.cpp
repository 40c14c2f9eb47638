#include "http/stream.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <array>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <utility>

#include "tls/openssl.hpp"

namespace ownerguard::http {
namespace {

namespace asio = boost::asio;
using async::Task;
using boost::system::error_code;

constexpr asio::use_awaitable_t<async::Executor> awaited;

}  // namespace

void Stream::FreeSsl::operator()(SSL* ssl) const {
  SSL_free(ssl);
}

Stream::Stream(Socket socket)
    : socket_(std::move(socket)), timer_(socket_.get_executor(), async::Time::max()) {
  if (socket_.is_open()) {
    prepare_socket();
  }
}

void Stream::prepare_socket() {
  error_code ignored;  // A socket that the peer has already reset fails on its first read.
  socket_.non_blocking(true, ignored);
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
}

Task<> Stream::connect(asio::ip::tcp::endpoint endpoint) {
  error_code error;
  co_await socket_.async_connect(endpoint, asio::redirect_error(awaited, error));
  if (error) {
    close();
    throw TransportError(expired_ ? "timed out" : error.message());
  }
  prepare_socket();
}

void Stream::begin_tls(SSL_CTX& context) {
  ssl_.reset(SSL_new(&context));
  if (!ssl_ || SSL_set_fd(ssl_.get(), socket_.native_handle()) != 1) {
    throw TransportError("TLS: " + tls::take_error());
  }
}

Task<> Stream::accept_tls(SSL_CTX& context) {
  begin_tls(context);
  SSL_set_accept_state(ssl_.get());
  return handshake();
}

Task<> Stream::connect_tls(SSL_CTX& context, const std::string& server_name) {
  begin_tls(context);
  SSL_set_connect_state(ssl_.get());
  const bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), server_name.c_str()) == 1;
  if (!is_address && (SSL_set1_host(ssl_.get(), server_name.c_str()) != 1 ||
                      SSL_set_tlsext_host_name(ssl_.get(), server_name.c_str()) != 1)) {
    throw TransportError("TLS: " + tls::take_error());
  }
  return handshake();
}

Task<> Stream::handshake() {
  ERR_clear_error();
  for (int result = SSL_do_handshake(ssl_.get()); result != 1; result = SSL_do_handshake(ssl_.get())) {
    co_await wait_to_retry(result, Socket::wait_read);
  }
}

Task<bool> Stream::read(const Consume& consume) {
  thread_local std::array<char, 16384> buffer;  // One TLS record.
  // The answer to what we have just written is almost never here yet, and a failed read costs a system call.
  if (std::exchange(just_wrote_, false) && (!ssl_ || SSL_has_pending(ssl_.get()) == 0)) {
    co_await wait(Socket::wait_read);
  }
  for (;;) {
    const long length = ssl_ ? SSL_read(ssl_.get(), buffer.data(), buffer.size())
                             : ::recv(socket_.native_handle(), buffer.data(), buffer.size(), 0);
    if (length > 0) {
      consume(std::string_view(buffer.data(), length));
      co_return true;
    }
    if (length == 0 && (!ssl_ || SSL_get_error(ssl_.get(), 0) == SSL_ERROR_ZERO_RETURN)) {
      co_return false;
    }
    co_await wait_to_retry(length, Socket::wait_read);
  }
}

Task<> Stream::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const long length = ssl_ ? SSL_write(ssl_.get(), bytes.data(), static_cast<int>(bytes.size()))
                             : ::send(socket_.native_handle(), bytes.data(), bytes.size(), 0);
    if (length > 0) {
      bytes.remove_prefix(length);
    } else {
      co_await wait_to_retry(length, Socket::wait_write);
    }
  }
  just_wrote_ = true;
}

Task<> Stream::wait_to_retry(long result, Socket::wait_type plain_need) {
  const int system_error = errno;
  const int cause = ssl_ ? SSL_get_error(ssl_.get(), static_cast<int>(result)) : SSL_ERROR_SYSCALL;
  if (cause == SSL_ERROR_WANT_READ || cause == SSL_ERROR_WANT_WRITE) {
    return wait(cause == SSL_ERROR_WANT_READ ? Socket::wait_read : Socket::wait_write);
  }
  if (!ssl_ && system_error == EAGAIN) {
    return wait(plain_need);
  }
  if (cause == SSL_ERROR_SSL) {
    const std::string reason = tls::take_error();
    const long verification = SSL_get_verify_result(ssl_.get());
    throw TransportError("TLS: " + (verification == X509_V_OK
                                        ? reason
                                        : reason + ": " + X509_verify_cert_error_string(verification)));
  }
  ERR_clear_error();
  throw TransportError(expired_ ? "timed out" : "the connection was closed");
}

Task<> Stream::wait(Socket::wait_type need) {
  error_code error;
  co_await socket_.async_wait(need, asio::redirect_error(awaited, error));
  if (error == asio::error::operation_aborted && socket_.is_open()) {
    throw async::cancellation();
  }
  if (error || !socket_.is_open()) {
    throw TransportError(expired_ ? "timed out" : "the connection was closed");
  }
}

void Stream::expire_at(async::Time deadline) {
  deadline_ = deadline;
  if (deadline < timer_.expiry()) {
    arm_timer();
  }
}

void Stream::arm_timer() {
  timer_.expires_at(deadline_);
  timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
    const auto self = weak.lock();
    if (cancelled || !self) {
      return;
    }
    if (async::Clock::now() < self->deadline_) {
      self->arm_timer();
    } else {
      self->expired_ = true;
      self->close();
    }
  });
}

void Stream::close() {
  if (ssl_) {
    // The descriptor's number is about to be free for another connection, which OpenSSL must never touch.
    BIO_set_fd(SSL_get_rbio(ssl_.get()), -1, BIO_NOCLOSE);
  }
  error_code ignored;
  socket_.close(ignored);
}

bool Stream::has_verified_peer() const {
  return ssl_ && SSL_get0_peer_certificate(ssl_.get()) != nullptr &&
         SSL_get_verify_result(ssl_.get()) == X509_V_OK;
}

}  // namespace ownerguard::http
