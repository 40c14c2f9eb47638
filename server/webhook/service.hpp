#pragma once

#include "api/client.hpp"
#include "api/source.hpp"
#include "async/loop.hpp"
#include "webhook/options.hpp"

namespace ownerguard::webhook {

/// Serves until SIGTERM or SIGINT, then drains. `client` is null if `source` is a snapshot. Throws if it
/// cannot start.
void serve(async::Loop& loop, const Options& options, api::Source& source, api::Client* client);

}  // namespace ownerguard::webhook
