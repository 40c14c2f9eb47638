#pragma once

#include "options.hpp"

/// Each throws if it cannot run, or after its report if it could not finish.
namespace ownerguard::cli {

Exit run_serve(const ServeOptions& options);
Exit run_check(const CheckOptions& options);
Exit run_audit(const AuditOptions& options);
Exit run_repair(const RepairOptions& options);

}  // namespace ownerguard::cli
