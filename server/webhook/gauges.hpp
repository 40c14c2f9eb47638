#pragma once

#include "engine/resolver.hpp"
#include "telemetry/metrics.hpp"
#include "webhook/status.hpp"

namespace ownerguard::webhook {

/// Copies the server's state into the metrics. It is done for each scrape, so that reviews pay nothing for
/// it.
void sample(const Status& status, const index::Index& index, const engine::LookupCounts& lookups,
            telemetry::Metrics& metrics);

}  // namespace ownerguard::webhook
