#pragma once

#include <array>
#include <optional>

#include "engine/finder.hpp"
#include "engine/flips.hpp"
#include "http/server.hpp"
#include "webhook/reporter.hpp"
#include "webhook/status.hpp"

namespace ownerguard::webhook {

/// Takes one AdmissionReview from bytes to an answer.
class Reviewer {
 public:
  enum class Hook : std::uint8_t { validate, mutate };

  Reviewer(const Status& status, engine::Finder& finder, telemetry::Metrics& metrics, Events* events);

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

  /// Nothing if the answer has to be "unavailable".
  std::optional<admission::Response> conclude(const admission::Review& review, const policy::Policy& policy,
                                              policy::Verdict& verdict, async::Time now);
  std::optional<admission::Response> conclude(const admission::Review& review, const policy::Plan& plan);
  bool must_give_up(const admission::Review& review, const std::string& undecided) const;

  const Status& status_;
  engine::Finder& finder_;
  Reporter reporter_;
  engine::Flips flips_;
  std::array<Meters, 2> meters_;
};

/// How long lookups may take, from the `?timeout=` of a request's target.
async::Clock::duration lookup_time(std::string_view target);

}  // namespace ownerguard::webhook
