#pragma once

#include <cstdint>
#include <string>

#include "kube/object.hpp"

namespace ownerguard::kube {

/// The outcome of reading one object by name.
struct Lookup {
  enum class State : std::uint8_t {
    found,
    absent,
    unreadable,  ///< Unknown for a lasting reason: RBAC, or a kind that a snapshot lacks.
    unknown,     ///< Unknown for a passing reason: a timeout, 429 or 5xx.
  };

  State state = State::unknown;
  Object object;
  std::string
      reason;  ///< Why it is unreadable or unknown; or, if it was found in a file, why its uid is not known.
};

/// The outcome of asking whether a user has some access.
struct Permission {
  enum class State : std::uint8_t { granted, refused, unknown };

  State state = State::unknown;
  std::string reason;  ///< Why it is unknown.
};

}  // namespace ownerguard::kube
