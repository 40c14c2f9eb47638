#pragma once

#include <cstdint>
#include <string>

#include "kube/object.hpp"
#include "kube/one_of.hpp"

/// The outcomes of asking an API server, or files that stand in for one.
namespace ownerguard::kube {

/// There is no answer for now, as after a timeout, a 429 or a 5xx. Asking again may help.
struct Unavailable {
  std::string reason = "timed out";
};

/// There will be no answer: RBAC forbids the read, or a snapshot lacks the kind.
struct Unreadable {
  std::string reason;
};

struct NotFound {};
struct Allowed {};
struct Forbidden {};

/// The outcome of reading one object by name.
using Lookup = OneOf<Unavailable, Unreadable, NotFound, Object>;

/// The outcome of a SubjectAccessReview.
using Permission = OneOf<Unavailable, Forbidden, Allowed>;

/// Whether the API server runs the admission plugin OwnerReferencesPermissionEnforcement, as OpenShift's
/// does. It refuses a change of ownerReferences by a writer who may not delete the object.
enum class OwnerPermissions : std::uint8_t { unknown, enforced, not_enforced };

}  // namespace ownerguard::kube
