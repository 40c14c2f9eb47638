#pragma once

#include <string>
#include <string_view>

#include "kube/owner_reference.hpp"

namespace ownerguard::kube {

struct GroupVersion {
  std::string_view group;
  std::string_view version;

  bool operator==(const GroupVersion&) const = default;
};

GroupVersion split_api_version(std::string_view api_version);

/// A kind as people type it: `Deployment`, `deployments` or `Deployment.apps`.
struct KindSpelling {
  explicit KindSpelling(std::string_view spelling);

  std::string_view word;
  std::string_view group;  ///< Empty if none was given.
};

/// Whether it has the shape `Kind[.group]`.
bool is_kind_spelling(std::string_view spelling);

/// Whether `Kind[.group]`, in any letter case or in the plural, spells the reference's kind. It needs no
/// discovery, and so knows no short names.
bool is_spelling_of(std::string_view spelling, const OwnerReference& reference);

/// Whether any kind of object could have this name. RBAC's names are the least restricted.
bool is_possible_name(std::string_view name);

/// Whether it is a DNS subdomain, as the names of most kinds must be.
bool is_subdomain(std::string_view name);

/// The usual plural of a kind, for when there is no discovery to ask.
std::string guess_plural(std::string_view kind);

/// `ConfigMap "settings"`, safe to print.
std::string describe(std::string_view kind, std::string_view name);

}  // namespace ownerguard::kube
