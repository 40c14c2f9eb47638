#pragma once

#include <nlohmann/json_fwd.hpp>

#include "policy/plan.hpp"

namespace ownerguard::admission {

/// The smallest RFC 6902 patch that carries out the plan on the object that it was made for.
nlohmann::json to_json_patch(const policy::Plan& plan, const kube::Object& object);

}  // namespace ownerguard::admission
