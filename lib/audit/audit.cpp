#include "audit/audit.hpp"

#include "audit/examination.hpp"
#include "engine/decisions.hpp"

namespace ownerguard::audit {
namespace {

using async::Task;

void add(const Subject& subject, policy::Verdict& verdict, Report& report) {
  for (policy::Finding& finding : verdict.findings) {
    report.findings.push_back({subject, std::move(finding)});
  }
  for (std::string& note : verdict.notes) {
    report.unchecked.push_back({subject, std::move(note)});
  }
  if (!verdict.undecided.empty()) {
    report.unchecked.push_back({subject, policy::unchecked_note(verdict.undecided)});
  }
}

Task<Ruling> inspect(const Job& job, const Case& hearing, Report& report) {
  policy::Inspection inspection =
      co_await engine::inspect(hearing.finder, job.policy, hearing.stored, hearing.timing);
  if (hearing.may_postpone && inspection.collector_will_act && !inspection.verdict.findings.empty()) {
    co_return Ruling::postponed;
  }
  add(Subject::of(hearing.stored.object), inspection.verdict, report);
  co_return Ruling::closed;
}

}  // namespace

Task<Report> audit(Job job) {
  Report report;
  const Judge judge = [&](const Case& hearing) { return inspect(job, hearing, report); };
  report.coverage = co_await examine(job, Wanted::faults, engine::Finder::Trust::index, judge);
  std::ranges::stable_sort(report.findings, {}, [](const Report::Found& found) {
    return std::pair(found.finding.rule, found.subject.order());
  });
  std::ranges::stable_sort(report.unchecked, {},
                           [](const Report::Unchecked& entry) { return entry.subject.order(); });
  co_return report;
}

}  // namespace ownerguard::audit
