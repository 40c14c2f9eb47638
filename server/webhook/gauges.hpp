#pragma once

#include "engine/resolver.hpp"
#include "telemetry/metrics.hpp"
#include "webhook/status.hpp"

namespace ownerguard::webhook {

/// Copies the server's state into the metrics. It runs for each scrape, so that reviews need not.
void sample(const Status& status, const index::Index& index, const engine::LookupCounts& lookups,
            telemetry::Metrics& metrics);

}  // namespace ownerguard::webhook
