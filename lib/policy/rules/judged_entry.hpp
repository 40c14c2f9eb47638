#pragma once

#include "policy/gc/dependent.hpp"

namespace ownerguard::policy {

/// One entry of ownerReferences, with what a rule may need to know about it.
struct JudgedEntry {
  gc::Dependent& dependent;
  std::size_t position;
  std::size_t best_with_same_uid;  ///< `position`, unless a better entry has the same uid.
  bool annotations_count;          ///< Whether a fix may suggest ownerguard.dev/controller.

  const kube::Object& object() const { return dependent.object(); }
  const kube::OwnerReference& reference() const { return dependent.references()[position]; }
  const OwnerStatus& owner() const { return dependent.owner(position); }
  gc::Fate fate() const { return dependent.fate(position); }

  /// Whether the entry means this object, and not one of the same name in another namespace.
  bool names_itself() const {
    return !reference().uid.empty() && dependent.has_own_name(position) &&
           (owner().is<OwnerFound>() || owner().is<OwnerMissing>());
  }
};

}  // namespace ownerguard::policy
