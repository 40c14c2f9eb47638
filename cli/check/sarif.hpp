#pragma once

#include "check/checker.hpp"

namespace ownerguard::check {

/// SARIF 2.1.0, which code hosts show beside the lines of a change.
std::string to_sarif(const std::vector<Result>& results);

}  // namespace ownerguard::check
