#include "webhook/reporter.hpp"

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
              {"name", object.name.empty() ? object.generate_name : object.name},
              {"user", write.user.name},
              {"request", review.uid},
              {"message", message}});
}

}  // namespace

Reporter::Reporter(admission::Mode mode, telemetry::Metrics& metrics, Events* events)
    : enforcing_(mode == admission::Mode::enforce),
      events_(events),
      patches_(metrics.patches.Add({{"outcome", enforcing_ ? "sent" : "described"}})) {
  // Every series starts at zero, as in Metrics.
  for (std::size_t rule = 0; rule <= static_cast<std::size_t>(policy::Rule::contested_object); ++rule) {
    for (const policy::Action action : {policy::Action::deny, policy::Action::warn, policy::Action::strip}) {
      findings_.at(rule).at(static_cast<std::size_t>(action)) = &metrics.findings.Add(
          {{"rule", std::string(policy::rule_ids.at(rule))}, {"action", std::string(name_of(action))}});
    }
  }
}

void Reporter::report(const Review& review, const policy::Verdict& verdict) {
  report(review, verdict.findings);
  if (!verdict.notes.empty()) {
    log_about(review, log::Level::info, "unchecked", verdict.notes.front());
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

void Reporter::report_undecided(const Review& review, const std::string& reason) {
  log_about(review, log::Level::warn, "undecided", reason);
}

void Reporter::report(const Review& review, const std::vector<policy::Finding>& findings) {
  const bool real = !review.write.dry_run;
  std::size_t reported = 0;
  for (const policy::Finding& finding : findings) {
    findings_.at(static_cast<std::size_t>(finding.rule))
        .at(static_cast<std::size_t>(finding.action))
        ->Increment(real ? 1 : 0);
    if (++reported > admission::most_reported) {
      continue;
    }
    const bool deny = finding.action == policy::Action::deny;
    const std::string message = (deny && !enforcing_ ? "would be denied: " : "") + finding.message();
    log_about(review, log::Level::warn, "finding", message, id_of(finding.rule), name_of(finding.action));
    if (events_ != nullptr && real) {
      events_->record(review.write, finding.rule, (deny && enforcing_ ? "denied: " : "") + message);
    }
  }
}

}  // namespace ownerguard::webhook
