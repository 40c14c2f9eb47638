#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kube/access.hpp"
#include "kube/object.hpp"

namespace ownerguard::policy {

/// Selects writes. Every key that is given must match; within a list, any one glob may.
struct Match {
  using Globs = std::vector<std::string>;

  Globs resources;
  Globs namespaces;
  Globs names;
  kube::StringMap labels;
  kube::StringMap annotations;
  Globs users;
  Globs groups;

  bool covers_resource(std::string_view qualified_name) const;
  bool covers_object(std::string_view resource, const kube::Object& object) const;
  bool covers_writer(const kube::User& user) const;
};

}  // namespace ownerguard::policy
