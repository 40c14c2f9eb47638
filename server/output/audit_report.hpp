#pragma once

#include "audit/audit.hpp"

namespace ownerguard::output {

/// Grouped by rule.
std::string to_table(const audit::Report& report);
std::string to_json(const audit::Report& report);

}  // namespace ownerguard::output
