#include "api/discovery.hpp"

#include <algorithm>
#include <utility>

#include "async/loop.hpp"
#include "codec/decode_error.hpp"

namespace ownerguard::api {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;

Task<Result<>> Discovery::refresh(async::Time since, async::Time deadline) {
  if (Clock::now() < since) {
    co_await async::sleep_until(std::min(since, deadline));
  }
  while (last_start_ < since) {
    if (!refreshing_.running()) {
      deadline_ = std::max(deadline, Clock::now() + timeout_);
    }
    const bool ended = co_await refreshing_.join(deadline);
    if (!ended) {
      co_return Error(NoAnswer{"timed out"});
    }
  }
  co_return last_success_start_ < since ? last_result_ : Result<>();
}

Task<> Discovery::run_refresh() {
  co_await async::sleep_until(last_start_ + 100ms);
  const async::Time start = Clock::now();
  last_result_ = co_await fetch_all();
  if (last_result_) {
    rebuild_catalog();
    last_success_start_ = start;
  }
  timeout_ = std::clamp<Clock::duration>(2 * (Clock::now() - start), shortest_timeout, 1min);
  last_start_ = start;
}

Task<Result<>> Discovery::fetch_all() {
  Result<> result = co_await check_started();
  for (Document& document : documents_) {
    if (result) {
      result = co_await fetch(document);
    }
  }
  co_return result;
}

Task<Result<>> Discovery::check_started() {
  Call call;
  call.deadline = deadline_;
  call.path.emplace_back("readyz");
  call.query.emplace_back("exclude", "etcd");
  call.query.emplace_back("exclude", "etcd-readiness");
  const Result<Response> response = co_await client_.send(call);
  if (response) {
    co_return Result<>();
  }
  const Error error = response.error();
  if (error.is<NoAnswer>() || error.has_code(401)) {
    co_return error;
  }
  // An API server that is unready for any other reason still has complete discovery, and may stay unready.
  const std::string& checks = error.as<Status>()->body;
  const bool starting = checks.find("[-]poststarthook/") != std::string::npos ||
                        checks.find("[-]autoregister-completion") != std::string::npos;
  co_return starting ? Error(NoAnswer{"the API server is still starting"}) : Result<>();
}

Task<Result<>> Discovery::fetch(Document& document) {
  Call call;
  call.deadline = deadline_;
  call.path.push_back(document.path);
  call.accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json";
  call.etag = document.etag;
  Result<Response> response = co_await client_.send(call);
  if (!response) {
    co_return response.error();
  }
  try {
    if (!response->not_modified) {
      document.content = codec::decode_discovery(response->body);
      document.etag = response->etag;
      changed_ = true;
    }
  } catch (const codec::DecodeError& error) {
    co_return Error(NoAnswer{error.what()});
  }
  co_return Result<>();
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

}  // namespace ownerguard::api
