#include "cluster/watcher.hpp"

#include <algorithm>
#include <utility>

#include "cluster/listing.hpp"
#include "telemetry/log.hpp"

namespace ownerguard::cluster {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
using State = IndexedKind::State;
namespace log = telemetry::log;

constexpr Clock::duration shortest_pause = 200ms;
constexpr Clock::duration longest_pause = 10s;
constexpr int gone = 410;

class Watcher {
 public:
  Watcher(ApiClient& api, telemetry::Metrics& metrics, const kube::Resource& resource, IndexedKind& kind)
      : api_(api), metrics_(metrics), resource_(resource), kind_(kind) {}

  /// Returns when the kind is no longer served, or no longer asked about.
  Task<> run() {
    Clock::duration pause = shortest_pause;
    for (async::Time last_used = Clock::now(); Clock::now() - last_used < 1h;) {
      const async::Time began = Clock::now();
      const bool listing = version_.empty();
      Task<Reply> step = listing ? relist() : follow();
      const Reply reply = co_await std::move(step);
      if (reply.status == 404) {
        co_return;
      }
      note_outcome(reply, pause > shortest_pause);
      if (std::exchange(kind_.used, false)) {
        last_used = Clock::now();
      }
      // Even a watch that ends without error must not be reopened in a tight loop.
      if (!listing && (reply.ok() || reply.status == gone) && Clock::now() - began > 1s) {
        pause = shortest_pause;
      } else if (!listing || !reply.ok()) {
        co_await async::sleep_for(reply.retry_after + async::jitter(pause));
        pause = std::min(2 * pause, longest_pause);
      }
    }
  }

 private:
  void note_outcome(const Reply& reply, bool after_trouble) {
    if (reply.status == gone) {
      version_.clear();
    }
    // A table that was current until its watch expired goes on answering until the new one is whole.
    const bool trusted = reply.ok() || (reply.status == gone && !after_trouble);
    const State failure = reply.status == 403 ? State::forbidden : State::failing;
    if (!trusted && kind_.state() != failure) {
      kind_.set_state(failure);
      log::warn("watch failing", {{"resource", resource_.qualified_name()}, {"reason", reply.explanation()}});
    }
  }

  void note_healthy() {
    if (kind_.state() == State::failing || kind_.state() == State::forbidden) {
      log::info("watch recovered", {{"resource", resource_.qualified_name()}});
    }
    kind_.set_state(State::healthy);
  }

  Task<Reply> relist() {
    OwnerTable table;
    table.reserve(kind_.table().size());
    const std::string everywhere;
    const codec::VisitObject put = [&table](const kube::Object& object) { table.put(object); };
    const Listing listing = co_await list_all(api_, resource_, everywhere, put);
    if (listing.reply.ok()) {
      // Without a version, a watch starts by sending every object again, which does no harm.
      version_ = listing.end.resource_version.empty() ? "0" : listing.end.resource_version;
      log::debug("listed",
                 {{"resource", resource_.qualified_name()}, {"objects", std::to_string(table.size())}});
      kind_.replace(std::move(table));
      metrics_.index_lists.Increment();
      note_healthy();
    }
    co_return listing.reply;
  }

  Task<Reply> follow() {
    // Short, because its end is our only sign that a quiet connection is alive.
    const auto lifetime = 15s + std::chrono::floor<std::chrono::seconds>(async::jitter(30s));
    int error_code = 0;
    codec::WatchStream stream([&](const codec::WatchEvent& event) { apply(event, error_code); });
    Call call;
    call.path = path_to(resource_, "");
    call.query.emplace_back("watch", "true");
    call.query.emplace_back("allowWatchBookmarks", "true");
    call.query.emplace_back("resourceVersion", version_);
    call.query.emplace_back("timeoutSeconds", std::to_string(lifetime.count()));
    call.accept = accept_metadata;
    call.deadline = Clock::now() + lifetime + 5s;
    call.sink = [&](std::string_view bytes) {
      stream.feed(bytes);
      note_healthy();
    };
    Reply reply = co_await api_.send(call);
    if (error_code != 0) {
      reply.status = error_code;
    }
    co_return reply;
  }

  void apply(const codec::WatchEvent& event, int& error_code) {
    using Type = codec::WatchEvent::Type;
    if (event.type == Type::error) {
      // 504 says that our version is ahead of the server's, as after etcd is restored. Only a list mends
      // that.
      error_code =
          event.error_code == gone || event.error_code == 504 ? gone : std::max(event.error_code, 429);
      throw std::runtime_error("the watch ended with an error");
    }
    if (event.type == Type::stored) {
      kind_.put(event.object);
    } else if (event.type == Type::deleted) {
      kind_.erase(event.object);
    }
    version_ = event.object.resource_version;
  }

  ApiClient& api_;
  telemetry::Metrics& metrics_;
  const kube::Resource& resource_;
  IndexedKind& kind_;
  std::string version_;  ///< Where the watch resumes. Empty if a list is needed.
};

Task<> keep_current(ApiClient& api, telemetry::Metrics& metrics, kube::Resource resource, Index::Kind kind) {
  if (resource.watchable) {
    kind->watched = true;
    Watcher watcher(api, metrics, resource, *kind);
    co_await watcher.run();
    kind->replace(OwnerTable());
    kind->dropped = true;
  }
  kind->set_state(State::unindexed);
}

}  // namespace

Index::Fill list_and_watch(ApiClient& api, telemetry::Metrics& metrics) {
  return [&api, &metrics](kube::Resource resource, Index::Kind kind) {
    return keep_current(api, metrics, std::move(resource), std::move(kind));
  };
}

}  // namespace ownerguard::cluster
