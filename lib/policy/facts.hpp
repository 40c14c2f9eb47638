#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/access.hpp"
#include "kube/outcomes.hpp"
#include "kube/resource.hpp"

namespace ownerguard::policy {

using kube::Unavailable;
using kube::Unreadable;

struct ServedKind {
  std::string api_version;
  std::string kind;
};

struct OwnerFound {
  kube::Deletion deletion = kube::Deletion::none;
};

/// No object of that kind and name has that uid in the dependent's namespace.
struct OwnerMissing {
  bool may_be_elsewhere = false;          ///< Other namespaces are not ruled out: see Facts::locate.
  std::optional<ServedKind> actual_kind;  ///< Set if an object of another kind has this name and uid.
};

/// The uid belongs to an object in another namespace.
struct OwnerElsewhere {
  std::string ns;
};

/// The owner's kind is namespaced, and the dependent is cluster-scoped.
struct OwnerNamespaced {};

struct KindNotServed {
  std::optional<ServedKind> likely_meant;
};

/// What the garbage collector would find on following one reference.
using OwnerStatus = kube::OneOf<Unavailable, Unreadable, OwnerFound, OwnerMissing, OwnerElsewhere,
                                OwnerNamespaced, KindNotServed>;

/// Whether the collector takes the owner for deleted.
inline bool dangles(const OwnerStatus& status) {
  return status.is<OwnerMissing>() || status.is<OwnerElsewhere>();
}

/// Whether the collector cannot look for the owner, and so does nothing with the dependent.
inline bool stalls_collector(const OwnerStatus& status) {
  return status.is<OwnerNamespaced>() || status.is<KindNotServed>();
}

inline bool is_living(const OwnerStatus& status) {
  return status.is<OwnerFound>() && status.as<OwnerFound>()->deletion == kube::Deletion::none;
}

struct AmbiguousKind {
  std::vector<std::string> candidates;  ///< Each as `Kind.group`.
};

/// What `Kind[.group]` means.
using KindLookup = kube::OneOf<Unavailable, Unreadable, kube::NotFound, AmbiguousKind, kube::Resource>;

/// All that the policy knows of the cluster. No call blocks. A question that needs I/O is answered with
/// Unavailable and noted, and the caller looks it up and runs the policy again.
class Facts {
 public:
  Facts() = default;
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;
  virtual ~Facts() = default;

  /// An index may say that the owner is found. Only a live read says that it is missing or elsewhere.
  virtual OwnerStatus owner(const kube::OwnerReference& reference, std::string_view dependent_ns) = 0;

  /// As owner(), but it waits until it can tell a missing owner from one in another namespace.
  virtual OwnerStatus locate(const kube::OwnerReference& reference, std::string_view dependent_ns) = 0;

  virtual KindLookup kind(std::string_view spelling) = 0;

  /// Always a live read, so its uid may be written.
  virtual kube::Lookup object(const kube::Resource& resource, std::string_view ns, std::string_view name) = 0;

  /// Whether the writer has this access.
  virtual kube::Permission may(const kube::Access& access) = 0;

  virtual kube::OwnerPermissions owner_permissions() = 0;
};

/// `what` could not be looked up, for this reason.
inline std::string lookup_failed(const std::string& what, const std::string& reason) {
  return what + " could not be looked up: " + reason;
}

}  // namespace ownerguard::policy
