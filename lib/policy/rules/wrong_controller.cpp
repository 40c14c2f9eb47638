// A declaration can change without the webhook's help: while it is down, or through an edit of the policy.
// The object would then be deleted with an owner that it no longer declares.

#include <fmt/core.h>

#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"

namespace ownerguard::policy::rules {
namespace {

std::optional<Explanation> check(const kube::Object& object, const ControllerMismatch& mismatch) {
  const kube::OwnerReference* actual =
      mismatch.undeclared ? &*mismatch.undeclared : find_controller(object.owners);
  if (actual == nullptr) {
    return std::nullopt;
  }
  if (!mismatch.declared) {
    return Explanation{
        .problem = fmt::format("ownerguard filled in the controller {}, which {} does not declare.",
                               describe(*actual), this_object(object)),
        .consequence = "Kubernetes would still delete it with that owner.",
        .fix = "Run ownerguard repair, with the webhook's --policy, to release it.",
    };
  }
  const bool release_only = mismatch.undeclared && mismatch.declared->obstacle;
  return Explanation{
      .problem = fmt::format("the controller is {}, and should be {}.", describe(*actual),
                             mismatch.declared->description),
      .consequence = fmt::format("Kubernetes would collect {} with the wrong owner.", this_object(object)),
      .fix = how_to_fill(*mismatch.declared) +
             (release_only ? " Run ownerguard repair to release it from the old one." : ""),
  };
}

}  // namespace

constinit const Rule wrong_controller{
    .id = "wrong-controller",
    .summary = "The object's controller is not the declared one.",
    .default_action = Action::warn,
    .allowed_actions = any_action_but_strip,
    .check = check,
};

}  // namespace ownerguard::policy::rules
