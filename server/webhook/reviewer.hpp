#pragma once

#include <array>

#include "engine/conflict_tracker.hpp"
#include "engine/resolver.hpp"
#include "http/server.hpp"
#include "webhook/reporter.hpp"
#include "webhook/status.hpp"

namespace ownerguard::webhook {

/// Takes one AdmissionReview from bytes to an answer.
class Reviewer {
 public:
  enum class Hook : std::uint8_t { validate, mutate };

  Reviewer(const Status& status, engine::Resolver& resolver, telemetry::Metrics& metrics,
           runtime::Events* events);

  async::Task<http::Reply> answer(Hook hook, http::Message& request);

 private:
  /// Looked up once, because finding a series by its labels costs as much as a review.
  struct Meters {
    Meters(telemetry::Metrics& metrics, const std::string& hook);

    prometheus::Counter& allowed;
    prometheus::Counter& denied;
    prometheus::Counter& unavailable;
    prometheus::Counter& invalid;
    prometheus::Histogram& duration;
  };

  /// Unavailable becomes a 503.
  using Answer = kube::OneOf<admission::Response, kube::Unavailable>;

  Answer conclude(const admission::Review& review, const policy::Policy& policy, policy::Verdict& verdict,
                  async::Time now);
  Answer conclude(const admission::Review& review, const policy::Planned& planned);
  bool enforcing() const { return status_.mode == admission::Mode::enforce; }

  const Status& status_;
  engine::Resolver& resolver_;
  Reporter reporter_;
  engine::ConflictTracker conflicts_;
  std::array<Meters, 2> meters_;
};

/// How long lookups may take, from the `?timeout=` of a request's target.
async::Clock::duration lookup_time(std::string_view target);

}  // namespace ownerguard::webhook
