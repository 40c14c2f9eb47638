#pragma once

#include <vector>

#include "api/source.hpp"
#include "files/manifests.hpp"
#include "policy/plan.hpp"
#include "policy/spec/policy.hpp"

namespace ownerguard::check {

/// What both hooks would say of one manifest.
struct Result {
  const files::Manifest* manifest = nullptr;
  kube::Object object;  ///< As the mutating hook would get it.
  policy::Plan plan;
  policy::Verdict verdict;  ///< On the object as the plan leaves it. It has the failure of any step.

  /// The line of the entry that a finding faults, or else of the object.
  int line_of(const policy::Finding& finding) const;
};

struct Request {
  const policy::Policy& policy;
  kube::User user;
  std::string default_ns;
};

/// Gives one result for each manifest, in order. Throws files::FileError for an AdmissionReview that is not
/// valid.
async::Task<> check(api::Source& source, std::vector<files::Manifest>& manifests, const Request& request,
                    std::vector<Result>& results);

}  // namespace ownerguard::check
