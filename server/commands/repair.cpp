#include <algorithm>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/target.hpp"
#include "output/coverage.hpp"
#include "output/repair_report.hpp"
#include "text/words.hpp"

namespace ownerguard::commands {
namespace {

using State = audit::Repair::State;

engine::Mending mending_for(const RepairOptions& options) {
  if (options.undo) {
    return engine::Mending::undo;
  }
  return options.rules_only ? engine::Mending::rules_only : engine::Mending::everything;
}

bool leaves_a_denied_fault(const audit::Repair& repair) {
  return std::ranges::count(repair.still_wrong, policy::Action::deny, &policy::Finding::action) > 0;
}

bool leaves_work(const audit::Repair& repair) {
  return repair.state != State::applied || !repair.still_wrong.empty();
}

}  // namespace

Exit repair(const RepairOptions& options) {
  const AuditOptions& scope = options.scope;
  const policy::Policy policy = load_policy(scope.inputs);
  Target target(scope.inputs);
  const audit::Repairs repairs = target.run(
      audit::repair(target.job(scope, policy), mending_for(options), options.apply ? target.api() : nullptr));

  std::cout << (scope.reporting.output == Output::json ? output::to_json(repairs)
                                                       : output::to_table(repairs));
  output::require_complete(repairs.coverage);
  if (const std::size_t failed = repairs.count(State::failed); failed > 0) {
    throw std::runtime_error(text::count_of(failed, "object") + " could not be repaired");
  }
  return scope.reporting.exit_for(std::ranges::count_if(repairs.objects, leaves_a_denied_fault),
                                  std::ranges::count_if(repairs.objects, leaves_work));
}

}  // namespace ownerguard::commands
