#pragma once

#include <optional>
#include <string>

#include "kube/object.hpp"

namespace ownerguard::policy {

/// The annotation ownerguard.dev/filled: which controller we manage, and on which object.
struct FilledRecord {
  std::string uid;
  std::string ns;
  std::string name;
  std::string generate_name;       ///< Stands for the name until the API server has chosen one.
  kube::OwnerReferences replaces;  ///< The living entries that the controller displaced, for undoing.
  bool copied = false;             ///< Our other annotations came by copying, and stay without effect.

  /// Nothing if the object has no record. One that does not parse belongs to no place.
  static std::optional<FilledRecord> on(const kube::Object& object);

  /// The object's record, unless it was written for another object.
  static std::optional<FilledRecord> own(const kube::Object& object);

  bool belongs_to(const kube::Object& object) const;
  void place_at(const kube::Object& object);
  std::string to_string() const;
};

}  // namespace ownerguard::policy
