#include "webhook/reviewer.hpp"

#include <algorithm>
#include <optional>

#include "codec/decode_error.hpp"
#include "engine/decisions.hpp"
#include "policy/rules/rules.hpp"
#include "text/duration.hpp"

namespace ownerguard::webhook {

using namespace std::chrono_literals;
using admission::Response;
using admission::Review;
using async::Clock;

Clock::duration lookup_time(std::string_view target) {
  constexpr std::string_view key = "?timeout=";
  const std::size_t start = target.find(key);
  const std::string_view value = start == std::string_view::npos ? "" : target.substr(start + key.size());
  const auto timeout = text::parse_duration(value.substr(0, value.find('&'))).value_or(10s);
  // The API server rounds its timeout up to a whole second, and the answer needs time to travel.
  return std::clamp<std::chrono::milliseconds>(timeout - 1200ms, 500ms, 30s);
}

Reviewer::Meters::Meters(telemetry::Metrics& metrics, const std::string& hook)
    : allowed(metrics.reviews.Add({{"hook", hook}, {"result", "allowed"}})),
      denied(metrics.reviews.Add({{"hook", hook}, {"result", "denied"}})),
      unavailable(metrics.reviews.Add({{"hook", hook}, {"result", "unavailable"}})),
      invalid(metrics.reviews.Add({{"hook", hook}, {"result", "invalid"}})),
      duration(metrics.review_duration.Add(
          {{"hook", hook}},
          std::vector{0.000025, 0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0})) {}

Reviewer::Reviewer(const Status& status, engine::Resolver& resolver, telemetry::Metrics& metrics,
                   runtime::Events* events)
    : status_(status),
      resolver_(resolver),
      reporter_(status.mode, metrics, events),
      meters_{Meters(metrics, "validate"), Meters(metrics, "mutate")} {}

async::Task<http::Reply> Reviewer::answer(Hook hook, http::Message& request) {
  const Meters& meters = meters_.at(static_cast<std::size_t>(hook));
  const async::Time arrived = Clock::now();
  const engine::Timing timing{arrived, arrived + lookup_time(request.target)};
  http::Reply reply;
  Review review;
  try {
    review = admission::decode_review(request.body);
  } catch (const codec::DecodeError& error) {
    meters.invalid.Increment();
    reply.status = 400;
    reply.body = std::string("not a valid AdmissionReview: ") + error.what() + "\n";
    co_return reply;
  }

  const auto policy = status_.policy;
  Answer answer;
  if (review.can_change_references() && hook == Hook::validate) {
    policy::Verdict verdict = co_await engine::validate(resolver_, *policy, review.write, timing);
    answer = conclude(review, *policy, verdict, arrived);
  } else if (review.can_change_references()) {
    answer = conclude(review, co_await engine::mutate(resolver_, *policy, review.write, timing));
  }

  if (Response* response = answer.as<Response>()) {
    if (review.write.dry_run) {
      response->audit_annotations.clear();
    }
    (response->denials.empty() ? meters.allowed : meters.denied).Increment();
    reply.body = admission::encode(review.uid, *response);
    reply.content_type = "application/json";
  } else {
    // We do not guess. With a 503, the registration's failurePolicy chooses between safety and availability.
    meters.unavailable.Increment();
    reply.status = 503;
    reply.body = answer.as<kube::Unavailable>()->reason + '\n';
  }
  meters.duration.Observe(std::chrono::duration<double>(Clock::now() - arrived).count());
  co_return reply;
}

Reviewer::Answer Reviewer::conclude(const Review& review, const policy::Policy& policy,
                                    policy::Verdict& verdict, async::Time now) {
  if (verdict.failure) {
    Reporter::report_failure(review, verdict.failure->reason);
    if (enforcing()) {
      return *verdict.failure;
    }
  }
  const policy::Rule& contested = policy::rules::contested_object;
  auto conflict = verdict.denied() && enforcing() ? std::nullopt : conflicts_.observe(review.write, now);
  if (conflict && policy.actions_for(review.write).of(contested) != policy::Action::ignore) {
    verdict.findings.push_back({&contested, policy::Action::warn, std::nullopt, std::move(*conflict)});
  }
  reporter_.report(review, verdict);
  return admission::respond(verdict, status_.mode);
}

Reviewer::Answer Reviewer::conclude(const Review& review, const policy::Planned& planned) {
  if (const auto* failure = planned.as<kube::Unavailable>()) {
    Reporter::report_failure(review, failure->reason);
    if (enforcing()) {
      return *failure;
    }
  } else {
    reporter_.report(review, *planned.as<policy::Plan>());
  }
  return admission::respond(planned, review.write.object, status_.mode);
}

}  // namespace ownerguard::webhook
