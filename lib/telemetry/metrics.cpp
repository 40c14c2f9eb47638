#include "telemetry/metrics.hpp"

#include <prometheus/text_serializer.h>

namespace ownerguard::telemetry {
namespace {

template <class Builder>
auto& define(prometheus::Registry& registry, Builder builder, const std::string& name,
             const std::string& help) {
  return builder.Name("ownerguard_" + name).Help(help).Register(registry);
}

auto& counters(prometheus::Registry& registry, const std::string& name, const std::string& help) {
  return define(registry, prometheus::BuildCounter(), name + "_total", help);
}

auto& gauges(prometheus::Registry& registry, const std::string& name, const std::string& help) {
  return define(registry, prometheus::BuildGauge(), name, help);
}

}  // namespace

Metrics::Metrics()
    : reviews(counters(registry_, "reviews", "AdmissionReviews answered.")),
      review_duration(define(registry_, prometheus::BuildHistogram(), "review_duration_seconds",
                             "Time from a review's last byte to its answer.")),
      findings(counters(registry_, "findings", "Findings, by rule and by the policy's action.")),
      patches(counters(registry_, "patches", "Patches sent, or in warn mode described.")),
      lookups(counters(registry_, "lookups", "Owners looked up, in the index or live.")),
      events(counters(registry_, "events", "Kubernetes Events for findings.")),
      refusals(counters(registry_, "refusals", "Requests answered with an HTTP error.")),
      reloads(counters(registry_, "reloads", "Attempts to load a changed certificate or policy.")),
      reload_failing(gauges(registry_, "reload_failing",
                            "1 while an older certificate or policy stands in for a bad one.")),
      watches(gauges(registry_, "watches", "Kinds of owner that are being indexed.")),
      build_info(gauges(registry_, "build_info", "Always 1.")),
      index_lists(counters(registry_, "index_lists", "Full lists of a kind completed.").Add({})),
      index_objects(gauges(registry_, "index_objects", "Owners in the index.").Add({})),
      connections(gauges(registry_, "connections", "Open HTTPS connections.").Add({})),
      certificate_expiry(gauges(registry_, "certificate_expiry_timestamp_seconds",
                                "When the serving certificate expires.")) {
  // Each series starts at zero, because rate() does not see the increment with which a series first appears.
  for (const char* code : {"400", "403", "404", "405", "413", "415", "431", "503"}) {
    refusals.Add({{"code", code}});
  }
  for (const char* result : {"sent", "dropped", "failed"}) {
    events.Add({{"result", result}});
  }
}

std::string Metrics::render() const {
  return prometheus::TextSerializer().Serialize(registry_.Collect());
}

}  // namespace ownerguard::telemetry
