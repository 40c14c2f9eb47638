#pragma once

#include "async/loop.hpp"
#include "cluster/api_client.hpp"
#include "cluster/source.hpp"
#include "webhook/options.hpp"

namespace ownerguard::webhook {

/// Serves until SIGTERM or SIGINT, then drains. `api` is null if `source` is a snapshot. Throws if it cannot
/// start.
void serve(async::Loop& loop, const Options& options, cluster::Source& source, cluster::ApiClient* api);

}  // namespace ownerguard::webhook
