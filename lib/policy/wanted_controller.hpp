#pragma once

#include <optional>
#include <string>

#include "policy/declaration.hpp"
#include "policy/facts.hpp"

namespace ownerguard::policy {

/// The outcome of following a declaration to a living owner.
struct WantedController {
  std::optional<kube::OwnerReference> owner;
  kube::Deletion deletion = kube::Deletion::none;
  std::string obstacle;   ///< Why there is no owner. Empty if that is not worth a word.
  std::string undecided;  ///< If not empty, a passing failure hid the answer.
};

/// Resolves a named or inherited declaration, with the writer's rights where it came from an annotation.
WantedController find_wanted_controller(const Declaration& declaration, const Write& write, Facts& facts);

/// Whether the declaration means this very reference. Nothing if a passing failure hides that.
std::optional<bool> declares(const Declaration& declaration, const kube::OwnerReference& reference,
                             const Write& write, Facts& facts);

}  // namespace ownerguard::policy
