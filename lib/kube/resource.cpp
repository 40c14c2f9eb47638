#include "kube/resource.hpp"

#include "kube/names.hpp"
#include "text/words.hpp"

namespace ownerguard::kube {

std::string qualify(std::string_view name, std::string_view group) {
  std::string qualified(name);
  if (!group.empty()) {
    qualified.append(".").append(group);
  }
  return qualified;
}

std::string qualified_kind(const OwnerReference& reference) {
  return qualify(reference.kind, split_api_version(reference.api_version).group);
}

bool names_kind(const OwnerReference& reference, std::string_view group, std::string_view kind) {
  // The collector's REST mapper knows each kind as it is served and in all lower case, and no other way.
  return split_api_version(reference.api_version).group == group &&
         (reference.kind == kind || reference.kind == text::lower_case(kind));
}

}  // namespace ownerguard::kube
