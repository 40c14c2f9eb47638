#pragma once

#include <map>

#include "admission/response.hpp"
#include "admission/review.hpp"
#include "runtime/events.hpp"
#include "telemetry/metrics.hpp"

namespace ownerguard::webhook {

/// Tells the operator what was decided: a log line, a count and an Event. A dry run shows only at debug
/// level.
class Reporter {
 public:
  /// `events` is null without a cluster.
  Reporter(admission::Mode mode, telemetry::Metrics& metrics, runtime::Events* events);

  void report(const admission::Review& review, const policy::Verdict& verdict);
  void report(const admission::Review& review, const policy::Plan& plan);
  static void report_failure(const admission::Review& review, const std::string& reason);

 private:
  void report(const admission::Review& review, const std::vector<policy::Finding>& findings);

  bool enforcing_;
  runtime::Events* events_;
  std::map<std::pair<const policy::Rule*, policy::Action>, prometheus::Counter*> findings_;
  prometheus::Counter& patches_;
};

}  // namespace ownerguard::webhook
