#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kube/object.hpp"
#include "policy/controller/mismatch.hpp"
#include "policy/finding.hpp"

namespace ownerguard::policy {

/// The only parts of an object that ownerguard ever changes.
struct Ownership {
  kube::OwnerReferences references;
  std::optional<std::string> filled;  ///< The annotation ownerguard.dev/filled.

  bool operator==(const Ownership&) const = default;
};

/// One step from a list of references to another. Positions count in the list as the earlier steps left it.
struct Edit {
  std::size_t position = 0;
  const kube::OwnerReference* before = nullptr;  ///< Null for an insertion.
  const kube::OwnerReference* after = nullptr;   ///< Null for a removal.
};

/// What to change on one object, and what to tell its writer.
struct Plan {
  Plan() = default;
  explicit Plan(const kube::Object& object);

  Ownership before;
  Ownership after;
  std::vector<Finding> removed;       ///< The faults for which references were taken out.
  std::vector<std::string> warnings;  ///< Each a whole message.
  std::optional<ControllerMismatch> mismatch;

  bool changes() const { return before != after; }
  std::vector<Edit> edits() const;
  void apply_to(kube::Object& object) const;

  /// The changes in words: `add controller ConfigMap "settings"`.
  std::string summary() const;

  /// Takes out the references that these findings fault.
  void remove(std::vector<Finding> faults);
};

/// A plan, unless a failed lookup hides what to do.
using Planned = kube::OneOf<kube::Unavailable, Plan>;

}  // namespace ownerguard::policy
