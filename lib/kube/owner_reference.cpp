#include "kube/owner_reference.hpp"

#include <algorithm>

#include "kube/names.hpp"

namespace ownerguard::kube {

const OwnerReference* find_controller(const OwnerReferences& references) {
  const auto found = std::ranges::find_if(references, &OwnerReference::is_controller);
  return found == references.end() ? nullptr : &*found;
}

const OwnerReference* find_uid(const OwnerReferences& references, std::string_view uid) {
  const auto found = std::ranges::find(references, uid, &OwnerReference::uid);
  return found == references.end() ? nullptr : &*found;
}

std::string describe(const OwnerReference& reference) {
  return describe(reference.kind, reference.name);
}

}  // namespace ownerguard::kube
