#pragma once

#include <vector>

#include "cluster/source.hpp"
#include "config/manifests.hpp"
#include "policy/plan.hpp"
#include "policy/policy.hpp"

namespace ownerguard::check {

/// What both hooks would say of one manifest.
struct Result {
  const config::Manifest* manifest = nullptr;
  kube::Object object;  ///< As the mutating hook would get it.
  policy::Plan plan;
  policy::Verdict verdict;  ///< On the object as the plan leaves it.

  /// The line of the entry that a finding faults, or else of the object.
  int line_of(const policy::Finding& finding) const;

  const std::string& undecided() const { return plan.undecided.empty() ? verdict.undecided : plan.undecided; }
};

struct Request {
  const policy::Policy& policy;
  kube::User user;
  std::string default_ns;
};

/// One result for each manifest, in order. Throws config::FileError for an AdmissionReview that is not valid.
async::Task<std::vector<Result>> check(cluster::Source& source, std::vector<config::Manifest>& manifests,
                                       const Request& request);

}  // namespace ownerguard::check
