#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "repair/report.hpp"
#include "scan/coverage.hpp"
#include "target.hpp"
#include "text/words.hpp"

namespace ownerguard::cli {
namespace {

using State = repair::Repair::State;

bool leaves_a_denied_fault(const repair::Repair& repair) {
  return std::ranges::count(repair.still_wrong, policy::Action::deny, &policy::Finding::action) > 0;
}

bool leaves_work(const repair::Repair& repair) {
  return repair.state != State::applied || !repair.still_wrong.empty();
}

}  // namespace

Exit run_repair(const RepairOptions& options) {
  const AuditOptions& scope = options.scope;
  const policy::Policy policy = load_policy(scope.inputs);
  Target target(scope.inputs);
  repair::Repairs repairs;
  target.run(repair::repair(target.job(scope, policy), options.plan,
                            options.apply ? target.client() : nullptr, repairs));

  std::cout << (scope.reporting.output == Output::json ? repair::to_json(repairs)
                                                       : repair::to_table(repairs));
  if (repairs.interrupted) {
    throw std::runtime_error("interrupted after changing " +
                             text::count_of(repairs.count(State::applied), "object") +
                             "; run it again to finish");
  }
  scan::require_complete(repairs.coverage);
  if (const std::size_t failed = repairs.count(State::failed); failed > 0) {
    throw std::runtime_error(text::count_of(failed, "object") + " could not be repaired");
  }
  return scope.reporting.exit_for(std::ranges::count_if(repairs.objects, leaves_a_denied_fault),
                                  std::ranges::count_if(repairs.objects, leaves_work));
}

}  // namespace ownerguard::cli
