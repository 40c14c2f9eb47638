#pragma once

#include "check/checker.hpp"

namespace ownerguard::output {

/// SARIF 2.1.0, which code hosts show beside the lines of a change.
std::string to_sarif(const std::vector<check::Result>& results);

}  // namespace ownerguard::output
