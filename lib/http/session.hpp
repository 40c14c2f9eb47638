#pragma once

#include <list>
#include <memory>
#include <optional>

#include "async/budget.hpp"
#include "http/server.hpp"
#include "http/stream.hpp"

namespace ownerguard::http {

class Session;

/// What the sessions of one server share.
struct Sessions {
  Sessions(ServerOptions server_options, Handler& served);

  /// Closes the least useful connection. False if every one is waiting for its answer.
  bool evict_one();

  /// Gives up a quarter of the connections for a minute, so that lookups and the other listener can open
  /// theirs. False if there are too few to be the cause of a shortage.
  bool shed();

  std::size_t count() const { return untried.size() + proven.size(); }
  bool full() const;

  ServerOptions options;
  Handler& handler;
  async::Budget large_bodies;
  std::list<Session*> untried;  ///< Those that have not completed a request, oldest first.
  std::list<Session*> proven;   ///< Least recently used first.
  bool closing = false;
  std::size_t lowered_limit = 0;
  async::Time lowered_until;
};

/// One accepted connection.
class Session {
 public:
  static async::Task<> serve(std::unique_ptr<Session> session);

  Session(Sessions& all, Socket socket);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  bool idle() const { return phase_ == Phase::idle; }
  bool answering() const { return phase_ == Phase::answering; }
  void evict();

 private:
  enum class Phase : std::uint8_t { receiving, answering, idle };

  struct Incoming;

  async::Task<> run();
  async::Task<std::optional<Reply>> receive(Incoming& incoming);
  async::Task<> refuse(Reply reply);
  std::string serialize(const Reply& reply, bool keep_alive, bool with_body);
  void mark_used();

  Sessions& all_;
  std::shared_ptr<Stream> stream_;
  std::string unread_;
  Phase phase_ = Phase::receiving;
  std::list<Session*>* list_;
  std::list<Session*>::iterator place_;
};

}  // namespace ownerguard::http
