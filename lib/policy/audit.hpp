#pragma once

#include "policy/controller/request.hpp"
#include "policy/facts.hpp"
#include "policy/finding.hpp"

namespace ownerguard::policy {

/// A stored object, as the write that would change nothing.
Write as_stored(const kube::Resource& resource, kube::Object object);

struct AuditResult {
  Verdict verdict;

  /// The collector is due to delete the object or to remove one of its references, so the findings may be
  /// no more than a deletion in progress.
  bool collector_will_act = false;
};

/// Judges a stored object: all its references, and whether its controller is as declared.
AuditResult audit(const Policy& policy, const Write& stored, Facts& facts, Purpose purpose = Purpose::repair);

}  // namespace ownerguard::policy
