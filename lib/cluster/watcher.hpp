#pragma once

#include "cluster/api_client.hpp"
#include "cluster/index.hpp"
#include "telemetry/metrics.hpp"

namespace ownerguard::cluster {

/// Fills a kind by a list, and keeps it current by a watch until it has gone unused for an hour.
Index::Fill list_and_watch(ApiClient& api, telemetry::Metrics& metrics);

}  // namespace ownerguard::cluster
