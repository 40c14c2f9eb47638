#pragma once

#include <string_view>
#include <vector>

#include "kube/resource.hpp"

namespace ownerguard::kube {

/// The stored kinds that every cluster serves, for when there is no discovery to ask.
const std::vector<Resource>& built_in_resources();

bool is_built_in_group(std::string_view group);

}  // namespace ownerguard::kube
