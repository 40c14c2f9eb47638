#pragma once

#include <optional>

#include "policy/controller/classification.hpp"

/// The planner's fourth step: the references that the object should end with. It looks nothing up.
namespace ownerguard::policy {

/// A list of references, and the record that goes with it.
struct Rewrite {
  kube::OwnerReferences references;
  std::optional<Record> record;
};

/// The declared owner is being deleted, and gains no dependents.
struct OwnerGoing {};

using Attachment = kube::OneOf<NothingToAttach, Obstacle, Unavailable, OwnerGoing, Rewrite>;

/// Both versions are worked out, because the writer's rights may allow the release and not the attachment.
struct Proposal {
  Rewrite released;     ///< Without what is no longer declared.
  Attachment attached;  ///< With the declared owner as the controller too, or why that cannot be.
};

Proposal rewrite(const Request& request, const Declaration& declaration, const Resolution& resolution,
                 const Classification& classification);

}  // namespace ownerguard::policy
