#pragma once

#include <nlohmann/json_fwd.hpp>

#include "scan/job.hpp"

/// How the reports of audit and repair end.
namespace ownerguard::scan {

/// What could not be read, then a summary whose second half is `outcome`.
std::string closing_lines(const Coverage& coverage, std::string_view outcome);

/// Sets `unread`, and begins `summary`.
void add_coverage(const Coverage& coverage, nlohmann::ordered_json& report);

/// Throws if anything could not be read.
void require_complete(const Coverage& coverage);

}  // namespace ownerguard::scan
