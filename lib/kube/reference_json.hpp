#pragma once

#include <nlohmann/json_fwd.hpp>

#include "kube/owner_reference.hpp"

namespace ownerguard::kube {

void to_json(nlohmann::json& fields, const OwnerReference& reference);
void from_json(const nlohmann::json& fields, OwnerReference& reference);

}  // namespace ownerguard::kube
