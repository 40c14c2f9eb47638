#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kube/owner_reference.hpp"

namespace ownerguard::kube {

/// "secrets" or "deployments.apps", as policies and kubectl spell a resource.
std::string qualify(std::string_view name, std::string_view group);

/// One version of one kind, as discovery describes it.
struct Resource {
  std::string group;
  std::string version;
  std::string kind;
  std::string plural;
  std::vector<std::string> short_names;
  bool namespaced = true;
  bool listable = true;
  bool watchable = true;

  bool operator==(const Resource&) const = default;

  std::string api_version() const { return group.empty() ? version : group + "/" + version; }
  std::string qualified_name() const { return qualify(plural, group); }

  /// Where an owner of this kind must be for a dependent in `dependent_ns`.
  std::string_view scope_for(std::string_view dependent_ns) const { return namespaced ? dependent_ns : ""; }
};

/// `Deployment.apps`
std::string qualified_kind(const OwnerReference& reference);

/// Whether the reference names this group and kind, in any version.
bool names_kind(const OwnerReference& reference, std::string_view group, std::string_view kind);

}  // namespace ownerguard::kube
