#pragma once

#include <cstdint>
#include <string>

#include "policy/controller/declaration.hpp"
#include "policy/facts.hpp"

/// The planner's second step: following a declaration to the owner that it names.
namespace ownerguard::policy {

struct NothingToAttach {};

/// Why the declared owner cannot be attached.
struct Obstacle {
  std::string reason;
};

struct ResolvedOwner {
  enum class Life : std::uint8_t {
    living,
    ending,      ///< A finalizer holds its deletion, or something above it is gone or going.
    letting_go,  ///< The collector is releasing or deleting its dependents now.
  };

  kube::OwnerReference reference;  ///< With `controller: true`.
  Life life = Life::living;
};

using Resolution = kube::OneOf<NothingToAttach, Obstacle, Unavailable, ResolvedOwner>;

Resolution resolve(const Request& request, const Declaration& declaration, Facts& facts);

enum class Naming : std::uint8_t {
  this_owner,
  another_or_none,
  unknown,  ///< A lookup failed, or the source of a copy has gone.
};

/// Whether the declaration means the owner in this reference.
Naming what_is_named(const Request& request, const Declaration& declaration,
                     const kube::OwnerReference& reference, Facts& facts);

}  // namespace ownerguard::policy
