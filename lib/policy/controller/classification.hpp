#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "policy/controller/resolution.hpp"

/// The planner's third step: what each written reference is to us. It changes nothing.
namespace ownerguard::policy {

enum class Role : std::uint8_t {
  unrelated,  ///< The writer's own, and in nobody's way.
  declared,   ///< It names the declared owner, whoever wrote it.
  retained,   ///< Ours. Only an edit of the policy has left it undeclared, so it stays until another is
              ///< attached.
  withdrawn,  ///< Ours, or named by the old declaration, and no longer declared.
  carried,    ///< Ours on another object, from which it was copied together with the record.
  rival,      ///< The writer's own controller, which is alive.
  dead,       ///< A controller that is gone, or an owner in another namespace.
};

struct Entry {
  kube::OwnerReference reference;
  Role role = Role::unrelated;
  std::optional<Record> record;  ///< Set if we manage the entry.

  /// The collector was about to remove it. If ours went first, it would delete the object instead.
  bool already_dangling = false;

  /// It has the declared owner's uid, with a kind or a name under which the collector would not find it.
  bool misspelt = false;

  bool is_released() const { return role == Role::withdrawn || role == Role::carried; }
};

struct Classification {
  std::vector<Entry> entries;

  /// Set if an entry's owner could not be looked up. Nothing can then be attached beside it.
  std::optional<Unavailable> failure;
};

Classification classify(const Request& request, const Declaration& declaration, const Resolution& resolution,
                        Facts& facts);

}  // namespace ownerguard::policy
