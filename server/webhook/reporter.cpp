#include "webhook/reporter.hpp"

#include "policy/rules/rules.hpp"
#include "telemetry/log.hpp"

namespace ownerguard::webhook {
namespace {

namespace log = telemetry::log;
using admission::Review;

void log_about(const Review& review, log::Level level, std::string_view event, std::string_view message,
               std::string_view rule = {}, std::string_view action = {}) {
  const policy::Write& write = review.write;
  const kube::Object& object = write.object;
  log::write(write.dry_run ? log::Level::debug : level, event,
             {{"rule", rule},
              {"action", action},
              {"operation", review.operation},
              {"kind", object.kind},
              {"namespace", object.ns},
              {"name", object.name_or_prefix()},
              {"user", write.user.name},
              {"request", review.uid},
              {"message", message}});
}

}  // namespace

Reporter::Reporter(admission::Mode mode, telemetry::Metrics& metrics, runtime::Events* events)
    : enforcing_(mode == admission::Mode::enforce),
      events_(events),
      patches_(metrics.patches.Add({{"outcome", enforcing_ ? "sent" : "described"}})) {
  // Every series starts at zero, as in Metrics.
  for (const policy::Rule* rule : policy::rules::all) {
    for (const policy::Action action : rule->allowed_actions) {
      if (action != policy::Action::ignore) {
        findings_[{rule, action}] = &metrics.findings.Add(
            {{"rule", std::string(rule->id)}, {"action", std::string(name_of(action))}});
      }
    }
  }
}

void Reporter::report(const Review& review, const policy::Verdict& verdict) {
  report(review, verdict.findings);
  if (!verdict.unchecked.empty()) {
    log_about(review, log::Level::info, "unchecked", verdict.unchecked.front());
  }
}

void Reporter::report(const Review& review, const policy::Plan& plan) {
  if (enforcing_) {  // Otherwise the references stay, and the validating hook reports them.
    report(review, plan.removed);
  }
  if (plan.changes()) {
    patches_.Increment(review.write.dry_run ? 0 : 1);
    log_about(review, log::Level::info, enforcing_ ? "patch" : "would patch", plan.summary());
  } else if (!plan.warnings.empty()) {
    log_about(review, log::Level::info, "not filled", plan.warnings.front());
  }
}

void Reporter::report_failure(const Review& review, const std::string& reason) {
  log_about(review, log::Level::warn, "undecided", reason);
}

void Reporter::report(const Review& review, const std::vector<policy::Finding>& findings) {
  const bool real = !review.write.dry_run;
  std::size_t reported = 0;
  for (const policy::Finding& finding : findings) {
    findings_.at({finding.rule, finding.action})->Increment(real ? 1 : 0);
    if (++reported > admission::most_reported) {
      continue;
    }
    const bool deny = finding.action == policy::Action::deny;
    const std::string message = (deny && !enforcing_ ? "would be denied: " : "") + finding.message();
    log_about(review, log::Level::warn, "finding", message, finding.rule->id, name_of(finding.action));
    if (events_ != nullptr && real) {
      events_->record(review.write, *finding.rule, (deny && enforcing_ ? "denied: " : "") + message);
    }
  }
}

}  // namespace ownerguard::webhook
