#pragma once

#include <optional>
#include <string>

#include "kube/owner_reference.hpp"

namespace ownerguard::policy {

/// A controller that an object declares and does not have.
struct DeclaredController {
  std::string description;              ///< `ConfigMap "settings" (rule "x")`
  std::optional<std::string> obstacle;  ///< Why it cannot be attached, if it cannot.
};

/// How an object's references, before any plan, differ from what it declares. At least one member is set.
struct ControllerMismatch {
  std::optional<DeclaredController> declared;
  std::optional<kube::OwnerReference> undeclared;  ///< A reference of ours that is no longer declared.
};

}  // namespace ownerguard::policy
