#pragma once

#include "policy/facts.hpp"
#include "policy/finding.hpp"
#include "policy/policy.hpp"

namespace ownerguard::policy {

/// Judges the references that a write adds. Removals, flag changes and terminating objects always pass.
Verdict validate(const Policy& policy, const Write& write, Facts& facts);

/// Judges those of `references` that are not among `accepted`. A finding's action may be `strip`.
Verdict find_faults(const Actions& actions, const kube::Object& object,
                    const kube::OwnerReferences& references, const kube::OwnerReferences& accepted,
                    Facts& facts);

/// The references that a write need not answer for: those that the object already had.
const kube::OwnerReferences& stored_references(const Write& write);

}  // namespace ownerguard::policy
