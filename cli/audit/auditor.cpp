#include "audit/auditor.hpp"

#include "engine/decisions.hpp"
#include "policy/rules/rules.hpp"
#include "scan/confirmation.hpp"

namespace ownerguard::audit {
namespace {

using async::Task;

void add(const scan::Subject& subject, policy::Verdict& verdict, Report& report) {
  for (policy::Finding& finding : verdict.findings) {
    report.findings.push_back({subject, std::move(finding)});
  }
  for (std::string& warning : verdict.unchecked) {
    report.unchecked.push_back({subject, std::move(warning)});
  }
  if (verdict.failure) {
    report.unchecked.push_back({subject, policy::unchecked_warning(verdict.failure->reason)});
  }
}

Task<scan::Outcome> audit_one(const scan::Job& job, const scan::LiveObject& live, Report& report) {
  policy::AuditResult result = co_await engine::audit(live.resolver, job.policy, live.stored, live.timing);
  if (live.may_postpone && result.collector_will_act && !result.verdict.findings.empty()) {
    co_return scan::Outcome::postponed;
  }
  add(scan::Subject::of(live.stored.object), result.verdict, report);
  co_return scan::Outcome::done;
}

}  // namespace

Task<> audit(const scan::Job& job, Report& report) {
  const scan::Handler handler = [&](const scan::LiveObject& live) { return audit_one(job, live, report); };
  co_await scan::scan_and_confirm(job, scan::Wanted::faults, engine::Resolver::Trust::index, handler,
                                  report.coverage);
  std::ranges::stable_sort(report.findings, {}, [](const Report::Found& found) {
    return std::pair(std::ranges::find(policy::rules::all, found.finding.rule), found.subject.order());
  });
  std::ranges::stable_sort(report.unchecked, {},
                           [](const Report::Unchecked& entry) { return entry.subject.order(); });
}

}  // namespace ownerguard::audit
