#pragma once

#include "policy/facts.hpp"
#include "policy/finding.hpp"
#include "policy/spec/policy.hpp"

namespace ownerguard::policy {

/// Judges the references that a write adds. Removals, flag changes and terminating objects always pass.
Verdict validate(const Policy& policy, const Write& write, Facts& facts);

/// Runs the entry rules on each of `references` that is not among `accepted`.
Verdict judge_references(const Policy& policy, const Actions& actions, const Write& write,
                         const kube::OwnerReferences& references, const kube::OwnerReferences& accepted,
                         Facts& facts);

}  // namespace ownerguard::policy
