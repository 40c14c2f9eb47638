#pragma once

#include <algorithm>

#include "audit/job.hpp"
#include "cluster/api_client.hpp"
#include "engine/decisions.hpp"

namespace ownerguard::audit {

struct Repair {
  enum class State : std::uint8_t {
    planned,
    applied,
    failed,
    left,  ///< Something is wrong that no safe patch mends.
  };

  Subject subject;
  State state = State::planned;
  policy::Plan plan;
  std::string patch;  ///< JSONPatch, without its guards.
  std::string reason;
  std::vector<policy::Finding> still_wrong;  ///< With the object as it is stored now.
};

struct Repairs {
  std::vector<Repair> objects;
  Coverage coverage;

  std::size_t count(Repair::State state) const { return std::ranges::count(objects, state, &Repair::state); }
};

/// Plans a patch for each object that needs one. With `api`, it sends each as soon as it is planned.
async::Task<Repairs> repair(Job job, engine::Mending mending, cluster::ApiClient* api);

}  // namespace ownerguard::audit
