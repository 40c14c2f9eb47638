#include "cluster/discovery.hpp"

#include <algorithm>
#include <utility>

#include "async/loop.hpp"
#include "codec/decode_error.hpp"

namespace ownerguard::cluster {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;

Task<std::string> Discovery::refresh(async::Time since, async::Time deadline) {
  if (Clock::now() < since) {
    co_await async::sleep_until(std::min(since, deadline));
  }
  async::Loop* loop = co_await async::this_loop();
  while (last_attempt_ < since) {
    if (!std::exchange(running_, true)) {
      loop->spawn(run_refresh(std::max(deadline, Clock::now() + patience_)));
    }
    const bool ended = co_await ended_.wait(deadline);
    if (!ended) {
      co_return "timed out";
    }
  }
  co_return last_success_ < since ? failure_ : "";
}

Task<> Discovery::run_refresh(async::Time deadline) {
  co_await async::sleep_until(last_attempt_ + 100ms);
  const async::Time began = Clock::now();
  std::string failure = co_await check_started(deadline);
  for (Document& document : documents_) {
    if (failure.empty()) {
      failure = co_await fetch(document, deadline);
    }
  }
  if (failure.empty()) {
    rebuild_catalog();
    last_success_ = began;
  }
  patience_ = std::clamp<Clock::duration>(2 * (Clock::now() - began), least_patience, 1min);
  failure_ = failure;
  last_attempt_ = began;
  running_ = false;
  ended_.notify();
}

Task<std::string> Discovery::check_started(async::Time deadline) {
  Call call;
  call.deadline = deadline;
  call.path.emplace_back("readyz");
  call.query.emplace_back("exclude", "etcd");
  call.query.emplace_back("exclude", "etcd-readiness");
  const Reply reply = co_await api_.send(call);
  if (reply.status == 0 || reply.status == 401) {
    co_return reply.explanation();
  }
  // Any other reason to be unready leaves discovery whole, and may last.
  const bool starting = reply.body.find("[-]poststarthook/") != std::string::npos ||
                        reply.body.find("[-]autoregister-completion") != std::string::npos;
  co_return starting ? "the API server is still starting" : "";
}

Task<std::string> Discovery::fetch(Document& document, async::Time deadline) {
  Call call;
  call.deadline = deadline;
  call.path.push_back(document.path);
  call.accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json";
  call.etag = document.etag;
  Reply reply = co_await api_.send(call);
  if (reply.status == 304) {
    co_return "";
  }
  if (!reply.ok()) {
    co_return reply.explanation();
  }
  try {
    document.content = codec::decode_discovery(reply.body);
  } catch (const codec::DecodeError& error) {
    co_return error.what();
  }
  document.etag = reply.etag;
  changed_ = true;
  co_return "";
}

void Discovery::rebuild_catalog() {
  if (!std::exchange(changed_, false)) {
    return;
  }
  catalog_ = {};
  for (const Document& document : documents_) {
    for (const kube::Resource& resource : document.content.resources) {
      catalog_.add(resource);
    }
    for (const std::string& api_version : document.content.stale) {
      catalog_.mark_stale(api_version);
    }
  }
}

}  // namespace ownerguard::cluster
