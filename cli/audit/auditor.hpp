#pragma once

#include <algorithm>

#include "policy/finding.hpp"
#include "scan/job.hpp"

namespace ownerguard::audit {

struct Report {
  struct Found {
    scan::Subject subject;
    policy::Finding finding;
  };
  struct Unchecked {
    scan::Subject subject;
    std::string message;
  };

  std::vector<Found> findings;  ///< By rule, then by place.
  std::vector<Unchecked> unchecked;
  scan::Coverage coverage;

  std::size_t count(policy::Action action) const {
    return std::ranges::count(findings, action, [](const Found& found) { return found.finding.action; });
  }
};

/// Reports every finding among the stored objects, each confirmed by live reads.
async::Task<> audit(const scan::Job& job, Report& report);

}  // namespace ownerguard::audit
