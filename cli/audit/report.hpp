#pragma once

#include "audit/auditor.hpp"

namespace ownerguard::audit {

/// Grouped by rule.
std::string to_table(const Report& report);
std::string to_json(const Report& report);

}  // namespace ownerguard::audit
