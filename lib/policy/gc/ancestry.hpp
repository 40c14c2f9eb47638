#pragma once

#include "kube/object.hpp"
#include "policy/facts.hpp"

namespace ownerguard::policy::gc {

/// Every owner is gone or being deleted, or is itself doomed.
struct Doomed {};

/// It depends on an owner that may not be read, that is releasing its dependents, or that is too far up.
struct Unproved {};

struct Survives {};

/// The cases go from the worst to the best. An object has the outlook that its best owner gives it.
using Outlook = kube::OneOf<Doomed, Unproved, Unavailable, Survives>;

/// Whether the object would outlast the deletions that have begun, if it had these references. It follows
/// owners upwards with live reads, because a deletion at any height reaches the object in the end.
Outlook predict_outlook(const kube::Object& object, const kube::OwnerReferences& references, Facts& facts);

}  // namespace ownerguard::policy::gc
