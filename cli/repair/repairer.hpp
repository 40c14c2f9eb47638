#pragma once

#include <algorithm>

#include "api/client.hpp"
#include "policy/repair.hpp"
#include "scan/job.hpp"

namespace ownerguard::repair {

struct Repair {
  enum class State : std::uint8_t {
    planned,
    applied,
    failed,
    left,  ///< Something is wrong that no safe patch mends.
  };

  scan::Subject subject;
  State state = State::planned;
  policy::Plan plan;
  std::string patch;  ///< JSONPatch, without its guards.
  std::string reason;
  std::vector<policy::Finding> still_wrong;  ///< With the object as it is stored now.
};

struct Repairs {
  std::vector<Repair> objects;
  scan::Coverage coverage;
  bool interrupted = false;

  std::size_t count(Repair::State state) const { return std::ranges::count(objects, state, &Repair::state); }
};

/// Plans a patch for each object that needs one. With a `client`, it sends each as soon as it is planned.
/// On SIGINT or SIGTERM it starts no more, waits for those in flight, and returns what it has done.
async::Task<> repair(const scan::Job& job, const policy::RepairOptions& options, api::Client* client,
                     Repairs& repairs);

}  // namespace ownerguard::repair
