// The webhook fills an object only when it is written. One that is older than its owner, or than the rule
// that names its owner, stays without a controller.

#include <fmt/core.h>

#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"

namespace ownerguard::policy::rules {
namespace {

std::optional<Explanation> check(const kube::Object& object, const ControllerMismatch& mismatch) {
  if (!mismatch.declared || mismatch.undeclared || find_controller(object.owners) != nullptr) {
    return std::nullopt;
  }
  return Explanation{
      .problem = fmt::format("{} has no controller, and should have {}.", this_object(object),
                             mismatch.declared->description),
      .consequence = object.owners.empty()
                         ? "Kubernetes would never collect it."
                         : "Kubernetes would treat it as unmanaged, and collect it with its last owner.",
      .fix = how_to_fill(*mismatch.declared),
  };
}

}  // namespace

constinit const Rule missing_controller{
    .id = "missing-controller",
    .summary = "The object lacks its declared controller.",
    .default_action = Action::warn,
    .allowed_actions = any_action_but_strip,
    .check = check,
};

}  // namespace ownerguard::policy::rules
