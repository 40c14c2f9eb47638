#pragma once

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <string>

namespace ownerguard::telemetry {

/// Every metric that the server exports. Label values come from fixed sets, never from a request.
class Metrics {
  prometheus::Registry registry_;

 public:
  using Counters = prometheus::Family<prometheus::Counter>;
  using Gauges = prometheus::Family<prometheus::Gauge>;

  Metrics();

  /// Prometheus' text format.
  std::string render() const;

  Counters& reviews;
  prometheus::Family<prometheus::Histogram>& review_duration;
  Counters& findings;
  Counters& patches;
  Counters& lookups;
  Counters& events;
  Counters& refusals;
  Counters& reloads;
  Gauges& reload_failing;
  Gauges& watches;
  Gauges& build_info;
  prometheus::Counter& index_lists;
  prometheus::Gauge& index_objects;
  prometheus::Gauge& connections;
  Gauges& certificate_expiry;
};

}  // namespace ownerguard::telemetry
