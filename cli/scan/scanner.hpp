#pragma once

#include "index/index.hpp"
#include "scan/job.hpp"

namespace ownerguard::scan {

/// An object that the lists could not show to be sound.
struct Candidate {
  const kube::Resource* resource = nullptr;
  std::string ns;
  std::string name;
};

struct ScanResult {
  std::vector<kube::Resource> resources;  ///< What the candidates point to.
  std::vector<Candidate> candidates;
};

enum class Wanted : std::uint8_t { faults, filled_objects };

/// Lists every kind, side by side, into `index`. The lists are taken at different moments, so a fault that
/// they suggest must be confirmed by live reads. Memory grows with the number of objects, not their size.
async::Task<> scan(const Job& job, Wanted wanted, index::Index& index, ScanResult& result,
                   Coverage& coverage);

}  // namespace ownerguard::scan
