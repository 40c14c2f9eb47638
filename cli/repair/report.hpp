#pragma once

#include "repair/repairer.hpp"

namespace ownerguard::repair {

std::string to_table(const Repairs& repairs);
std::string to_json(const Repairs& repairs);

}  // namespace ownerguard::repair
