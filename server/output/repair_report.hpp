#pragma once

#include "audit/repair.hpp"

namespace ownerguard::output {

std::string to_table(const audit::Repairs& repairs);
std::string to_json(const audit::Repairs& repairs);

}  // namespace ownerguard::output
