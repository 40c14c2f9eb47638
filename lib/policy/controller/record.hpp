#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kube/object.hpp"
#include "kube/one_of.hpp"

namespace ownerguard::policy {

/// A record of version 0.1.0 does not say where its controller was declared.
struct UnknownOrigin {
  bool operator==(const UnknownOrigin&) const = default;
};

struct AnnotationOrigin {
  std::string key;
  bool operator==(const AnnotationOrigin&) const = default;
};

struct RuleOrigin {
  std::string name;
  bool operator==(const RuleOrigin&) const = default;
};

/// Where a controller is declared.
using Origin = kube::OneOf<UnknownOrigin, AnnotationOrigin, RuleOrigin>;

/// `rule "x"` or `annotation ownerguard.dev/controller`
std::string describe(const Origin& origin);

/// How much of a reference is our work, from the most to the least.
enum class Added : std::uint8_t { entry, flag, nothing };

/// The annotation ownerguard.dev/filled: which reference we manage, on which object, and why.
struct Record {
  std::string uid;  ///< The owner's. Empty in a record that is kept only for `copied`.
  std::string ns;
  std::string name;
  std::string generate_name;  ///< Stands for the name until the API server has chosen one.
  Origin origin;
  std::optional<kube::OwnerReference> original;  ///< The entry as its writer wrote it, if there was one.
  kube::OwnerReferences displaced;               ///< By `replace: true`. An undo puts them back.
  bool copied = false;     ///< Our other annotations came by copying, and stay without effect.
  bool withdrawn = false;  ///< The declaration has gone, but its writer was not allowed to remove the entry.

  /// Nothing if the object has no record. One that does not parse belongs to no object.
  static std::optional<Record> on(const kube::Object& object);

  /// The object's record, unless it was written for another object.
  static std::optional<Record> own(const kube::Object& object);

  /// The object's record, if it was written for another object.
  static std::optional<Record> foreign(const kube::Object& object);

  Added added() const;
  bool belongs_to(const kube::Object& object) const;
  void place_at(const kube::Object& object);
  std::string to_string() const;

  bool operator==(const Record&) const = default;
};

}  // namespace ownerguard::policy
