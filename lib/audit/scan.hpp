#pragma once

#include <deque>

#include "audit/job.hpp"
#include "cluster/index.hpp"

namespace ownerguard::audit {

/// An object that deserves a closer look.
struct Suspect {
  const kube::Resource* resource = nullptr;
  std::string ns;
  std::string name;
};

struct Scan {
  std::vector<kube::Resource> resources;  ///< What the suspects point to.
  std::vector<Suspect> suspects;
  Coverage coverage;
};

enum class Wanted : std::uint8_t { faults, filled_objects };

/// Lists every kind, side by side, into `index`. Lists are taken at different moments, so they clear objects
/// and convict none. Memory grows with the number of objects and not with their size.
async::Task<> scan(const Job& job, Wanted wanted, cluster::Index& index, Scan& result);

}  // namespace ownerguard::audit
