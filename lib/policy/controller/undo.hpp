#pragma once

#include "policy/facts.hpp"
#include "policy/plan.hpp"

namespace ownerguard::policy {

/// Whether plan_undo() would change the object. It needs no lookup.
bool has_work_to_undo(const kube::Object& object);

/// Takes out what the object's record says that we added, and puts back the living owners that
/// `replace: true` displaced. From a copy, it takes the reference that came with the original's record.
Planned plan_undo(const kube::Object& object, Facts& facts);

}  // namespace ownerguard::policy
