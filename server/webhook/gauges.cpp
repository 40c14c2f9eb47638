#include "webhook/gauges.hpp"

namespace ownerguard::webhook {

void sample(const Status& status, const index::Index& index, const engine::LookupCounts& lookups,
            telemetry::Metrics& metrics) {
  metrics.build_info.Add({{"version", OWNERGUARD_VERSION}, {"mode", std::string(status.mode_name())}}).Set(1);
  if (status.certificate) {
    metrics.certificate_expiry.Add({}).Set(
        static_cast<double>(tls::expiry_of(status.certificate).time_since_epoch().count()));
  }

  using State = index::SyncState;
  metrics.index_objects.Set(static_cast<double>(index.count_objects()));
  for (const auto& [state, name] : {std::pair{State::filling, "filling"},
                                    {State::healthy, "healthy"},
                                    {State::failing, "failing"},
                                    {State::forbidden, "forbidden"}}) {
    metrics.watches.Add({{"state", name}}).Set(static_cast<double>(index.count_kinds(state)));
  }

  for (const auto& [source, counts] : {std::pair{"index", lookups.index}, {"live", lookups.live}}) {
    for (const auto& [result, count] : {std::pair{"found", counts.found},
                                        {"absent", counts.absent},
                                        {"unreadable", counts.unreadable},
                                        {"unknown", counts.unavailable}}) {
      prometheus::Counter& counter = metrics.lookups.Add({{"source", source}, {"result", result}});
      counter.Increment(static_cast<double>(count) - counter.Value());
    }
  }
}

}  // namespace ownerguard::webhook
