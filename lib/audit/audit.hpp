#pragma once

#include <algorithm>

#include "audit/job.hpp"
#include "policy/finding.hpp"

namespace ownerguard::audit {

struct Report {
  struct Found {
    Subject subject;
    policy::Finding finding;
  };
  struct Unchecked {
    Subject subject;
    std::string message;
  };

  std::vector<Found> findings;  ///< By rule, then by place.
  std::vector<Unchecked> unchecked;
  Coverage coverage;

  std::size_t count(policy::Action action) const {
    return std::ranges::count(findings, action, [](const Found& found) { return found.finding.action; });
  }
};

/// Every finding among the stored objects, each confirmed by live reads.
async::Task<Report> audit(Job job);

}  // namespace ownerguard::audit
