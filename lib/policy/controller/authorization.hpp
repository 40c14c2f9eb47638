#pragma once

#include "policy/controller/rewrite.hpp"

/// The planner's last step: how much of the proposal this writer may have.
namespace ownerguard::policy {

/// What becomes of the object.
struct Decision {
  Rewrite result;

  /// A Rewrite if `result` has the declared controller. Otherwise, why it has not.
  Attachment attachment;

  /// A reference that should have gone, and stays because the API server would refuse the write without it.
  std::optional<kube::OwnerReference> unreleased;
};

/// An owner is a way to delete an object, so only a writer who may delete it gets one attached. A release
/// takes no such right, unless the API server insists.
Decision authorize(const Request& request, const Classification& classification, const Proposal& proposal,
                   Facts& facts);

}  // namespace ownerguard::policy
