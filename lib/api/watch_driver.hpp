#pragma once

#include <prometheus/counter.h>

#include "api/client.hpp"
#include "api/watcher.hpp"

namespace ownerguard::api {

/// Runs a Watcher against the API server, for one resource in every namespace, until the task is cancelled
/// or the resource is no longer served. Each complete list is counted in `lists`.
async::Task<> list_and_watch(Client& client, const kube::Resource& resource, WatchSink& sink,
                             prometheus::Counter& lists);

}  // namespace ownerguard::api
