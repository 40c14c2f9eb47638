#include <iostream>

#include "commands/commands.hpp"
#include "commands/target.hpp"
#include "output/audit_report.hpp"
#include "output/coverage.hpp"
#include "text/words.hpp"

namespace ownerguard::commands {

Exit audit(const AuditOptions& options) {
  const policy::Policy policy = load_policy(options.inputs);
  Target target(options.inputs);
  const audit::Report report = target.run(audit::audit(target.job(options, policy)));

  std::cout << (options.reporting.output == Output::json ? output::to_json(report)
                                                         : output::to_table(report));
  output::require_complete(report.coverage);
  if (!report.unchecked.empty()) {
    throw std::runtime_error("the audit is incomplete: " +
                             text::count_of(report.unchecked.size(), "reference") + " could not be checked");
  }
  return options.reporting.exit_for(report.count(policy::Action::deny), report.count(policy::Action::warn));
}

}  // namespace ownerguard::commands
