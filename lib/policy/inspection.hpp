#pragma once

#include "policy/facts.hpp"
#include "policy/finding.hpp"
#include "policy/policy.hpp"

namespace ownerguard::policy {

/// A stored object, as the write that would change nothing.
Write as_stored(const kube::Resource& resource, kube::Object object);

struct Inspection {
  Verdict verdict;
  bool collector_will_act = false;  ///< So the findings may be no more than a deletion in progress.
};

/// Judges a stored object: all its references, and whether it has its declared controller.
Inspection inspect(const Policy& policy, const Write& stored, Facts& facts);

}  // namespace ownerguard::policy
