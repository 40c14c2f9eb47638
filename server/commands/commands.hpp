#pragma once

#include "commands/options.hpp"

/// Each throws if it cannot run, or after its report if it could not finish.
namespace ownerguard::commands {

Exit serve(const ServeOptions& options);
Exit check(const CheckOptions& options);
Exit audit(const AuditOptions& options);
Exit repair(const RepairOptions& options);

}  // namespace ownerguard::commands
