#pragma once

#include <nlohmann/json_fwd.hpp>

#include "audit/job.hpp"

/// How the reports of audit and repair end.
namespace ownerguard::output {

/// What could not be read, then a summary whose second half is `outcome`.
std::string closing_lines(const audit::Coverage& coverage, std::string_view outcome);

/// Sets `unread`, and begins `summary`.
void add_coverage(const audit::Coverage& coverage, nlohmann::ordered_json& report);

/// Throws if anything could not be read.
void require_complete(const audit::Coverage& coverage);

}  // namespace ownerguard::output
