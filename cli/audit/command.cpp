#include <iostream>

#include "audit/report.hpp"
#include "commands.hpp"
#include "scan/coverage.hpp"
#include "target.hpp"
#include "text/words.hpp"

namespace ownerguard::cli {

Exit run_audit(const AuditOptions& options) {
  const policy::Policy policy = load_policy(options.inputs);
  Target target(options.inputs);
  audit::Report report;
  target.run(audit::audit(target.job(options, policy), report));

  std::cout << (options.reporting.output == Output::json ? audit::to_json(report) : audit::to_table(report));
  scan::require_complete(report.coverage);
  if (!report.unchecked.empty()) {
    throw std::runtime_error("the audit is incomplete: " +
                             text::count_of(report.unchecked.size(), "reference") + " could not be checked");
  }
  return options.reporting.exit_for(report.count(policy::Action::deny), report.count(policy::Action::warn));
}

}  // namespace ownerguard::cli
