#include "http/server.hpp"

#include <netinet/tcp.h>

#include <algorithm>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/url/authority_view.hpp>
#include <sstream>

#include "http/session.hpp"
#include "text/quote.hpp"

namespace ownerguard::http {
namespace {

using namespace std::chrono_literals;
namespace asio = boost::asio;
using asio::ip::tcp;
using async::Task;
using boost::system::error_code;
using Acceptor = asio::basic_socket_acceptor<tcp, async::Executor>;

error_code listen_on(Acceptor& acceptor, const tcp::endpoint& endpoint) {
  error_code error;
  acceptor.close(error);
  acceptor.open(endpoint.protocol(), error);
  if (error) {
    return error;
  }
  acceptor.set_option(Acceptor::reuse_address(true));
  // The kernel holds a connection until its first bytes are in, so a flood cannot evict a probe before then.
  const int longest_hold_in_seconds = 1;
  setsockopt(acceptor.native_handle(), IPPROTO_TCP, TCP_DEFER_ACCEPT, &longest_hold_in_seconds, sizeof(int));
  if (endpoint.address().is_v6()) {
    acceptor.set_option(asio::ip::v6_only(false));
  }
  acceptor.bind(endpoint, error);
  if (!error) {
    acceptor.listen(Acceptor::max_listen_connections, error);
  }
  return error;
}

void listen_on(Acceptor& acceptor, const std::string& address) {
  const auto parsed = boost::urls::parse_authority(address);
  const std::string failure = "cannot listen on " + text::quote(address) + ": ";
  if (!parsed || parsed->port().empty() || (parsed->port_number() == 0 && parsed->port() != "0")) {
    throw std::runtime_error(failure + "write ADDRESS:PORT or :PORT");
  }
  const std::string host = parsed->host_address();
  const std::uint16_t port = parsed->port_number();
  error_code error;
  if (host.empty()) {
    error = listen_on(acceptor, {tcp::v6(), port});
    if (error && error != asio::error::address_in_use) {
      error = listen_on(acceptor, {tcp::v4(), port});  // The host has no IPv6.
    }
  } else {
    const auto ip = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
    if (error) {
      throw std::runtime_error(failure + "the host must be an IP address");
    }
    error = listen_on(acceptor, {ip, port});
  }
  if (error) {
    throw std::runtime_error(failure + error.message());
  }
}

}  // namespace

struct Server::State {
  async::Loop& loop;
  Acceptor acceptor;
  Sessions sessions;

  Task<> accept() {
    acceptor.non_blocking(true);
    while (acceptor.is_open()) {
      error_code error = admit_some();
      if (error == asio::error::would_block) {
        co_await acceptor.async_wait(Acceptor::wait_read,
                                     asio::redirect_error(asio::use_awaitable_t<async::Executor>(), error));
      } else if (!error || sessions.shed()) {
        co_await async::yield();
      } else {
        // We are out of descriptors or memory. The connection stays in the backlog.
        co_await async::sleep_for(20ms);
      }
    }
  }

  /// Connections are accepted in batches. If they came one at a time, a probe would wait a turn of the loop
  /// for each one ahead of it. If they came all at once, a flood would evict the probe before it was read.
  error_code admit_some() {
    constexpr int batch = 16;
    error_code error;
    for (int admitted = 0; admitted < batch && !error; ++admitted) {
      Socket socket(loop.get_executor());
      acceptor.accept(socket, error);
      if (!error && (!sessions.full() || sessions.evict_one())) {
        loop.background().spawn(Session::serve(std::make_unique<Session>(sessions, std::move(socket))));
      }
    }
    return error == asio::error::connection_aborted ? error_code() : error;
  }
};

Server::Server(async::Loop& loop, ServerOptions options, Handler& handler)
    : state_(new State{loop, Acceptor(loop.get_executor()), Sessions(std::move(options), handler)}) {
  listen_on(state_->acceptor, state_->sessions.options.address);
}

Server::~Server() = default;

void Server::start() {
  state_->loop.background().spawn(state_->accept());
}

void Server::discourage_reuse() {
  state_->sessions.closing = true;
}

Task<> Server::finish(async::Time deadline) {
  state_->acceptor.close();
  const Sessions& sessions = state_->sessions;
  do {
    co_await async::sleep_for(10ms);
  } while (async::Clock::now() < deadline && !(std::ranges::all_of(sessions.proven, &Session::idle) &&
                                               std::ranges::all_of(sessions.untried, &Session::idle)));
}

std::string Server::local_address() const {
  std::ostringstream address;
  address << state_->acceptor.local_endpoint();
  return address.str();
}

std::size_t Server::connections() const {
  return state_->sessions.count();
}

}  // namespace ownerguard::http
