#include "api/watch_driver.hpp"

#include "api/listing.hpp"
#include "async/loop.hpp"
#include "telemetry/log.hpp"

namespace ownerguard::api {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
namespace log = telemetry::log;

class WatchDriver {
 public:
  WatchDriver(Client& client, const kube::Resource& resource, WatchSink& sink, prometheus::Counter& lists)
      : client_(client), resource_(resource), lists_(lists), watcher_(sink) {}

  Task<> run() {
    for (Watcher::Step step = watcher_.start(); !step.request.is<Watcher::Stop>();) {
      if (step.backoff > 0s) {
        co_await async::sleep_for(step.retry_after + async::jitter(step.backoff));
      }
      const auto* from = step.request.as<Watcher::Watch>();
      Task<Watcher::Step> request = from != nullptr ? watch(from->resource_version) : list();
      step = co_await std::move(request);
    }
  }

 private:
  Task<Watcher::Step> list() {
    const std::string everywhere;
    const codec::VisitObject visit = [this](const kube::Object& object) { watcher_.on_listed(object); };
    const Result<codec::ListEnd> end = co_await list_all(client_, resource_, everywhere, visit);
    Watcher::Step next = watcher_.on_list_end(end);
    if (end) {
      lists_.Increment();
    }
    log_change_of_state(end ? Result<>() : end.error());
    co_return next;
  }

  Task<Watcher::Step> watch(std::string resource_version) {
    // A watch is short, because its end is our only sign that a quiet connection is alive.
    const auto lifetime = 15s + std::chrono::floor<std::chrono::seconds>(async::jitter(30s));
    const async::Time start = Clock::now();
    Result<> end;
    codec::WatchStream stream([&](const codec::WatchEvent& event) {
      end = watcher_.on_event(event);
      if (!end) {
        throw std::runtime_error("the watch ended with an error");
      }
    });
    Call call;
    call.path = path_to(resource_, "");
    call.query.emplace_back("watch", "true");
    call.query.emplace_back("allowWatchBookmarks", "true");
    call.query.emplace_back("resourceVersion", std::move(resource_version));
    call.query.emplace_back("timeoutSeconds", std::to_string(lifetime.count()));
    call.accept = accept_metadata;
    call.deadline = start + lifetime + 5s;
    call.sink = [&](std::string_view bytes) {
      stream.feed(bytes);
      watcher_.on_watch_accepted();
      log_change_of_state({});
    };
    const Result<Response> response = co_await client_.send_once(call);
    if (end && !response) {
      end = response.error();
    }
    Watcher::Step next = watcher_.on_watch_end(end, Clock::now() - start);
    log_change_of_state(end);
    co_return next;
  }

  void log_change_of_state(const Result<>& outcome) {
    const SyncState before = std::exchange(logged_state_, watcher_.state());
    if (before == logged_state_ || logged_state_ == SyncState::unwatched) {
      return;
    }
    if (!outcome) {
      log::warn("watch failing",
                {{"resource", resource_.qualified_name()}, {"reason", outcome.error().explanation()}});
    } else if (before == SyncState::filling) {
      log::debug("listed", {{"resource", resource_.qualified_name()}});
    } else {
      log::info("watch recovered", {{"resource", resource_.qualified_name()}});
    }
  }

  Client& client_;
  const kube::Resource& resource_;
  prometheus::Counter& lists_;
  Watcher watcher_;
  SyncState logged_state_ = SyncState::filling;
};

}  // namespace

Task<> list_and_watch(Client& client, const kube::Resource& resource, WatchSink& sink,
                      prometheus::Counter& lists) {
  WatchDriver driver(client, resource, sink, lists);
  co_await driver.run();
}

}  // namespace ownerguard::api
