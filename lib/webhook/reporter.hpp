#pragma once

#include <array>

#include "admission/response.hpp"
#include "admission/review.hpp"
#include "telemetry/metrics.hpp"
#include "webhook/events.hpp"

namespace ownerguard::webhook {

/// Tells the operator what was decided: a log line, a count and an Event. A dry run shows only at debug
/// level.
class Reporter {
 public:
  /// `events` is null without a cluster.
  Reporter(admission::Mode mode, telemetry::Metrics& metrics, Events* events);

  void report(const admission::Review& review, const policy::Verdict& verdict);
  void report(const admission::Review& review, const policy::Plan& plan);
  static void report_undecided(const admission::Review& review, const std::string& reason);

 private:
  void report(const admission::Review& review, const std::vector<policy::Finding>& findings);

  bool enforcing_;
  Events* events_;
  std::array<std::array<prometheus::Counter*, policy::action_names.size()>, policy::rule_ids.size()>
      findings_{};
  prometheus::Counter& patches_;
};

}  // namespace ownerguard::webhook
