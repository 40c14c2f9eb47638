#pragma once

#include <map>
#include <string>

#include "kube/object.hpp"
#include "policy/facts.hpp"

namespace ownerguard::policy {

/// Follows owners upwards, because a deletion that has begun at any height reaches the object in the end.
class Lineage {
 public:
  explicit Lineage(Facts& facts) : facts_(facts) {}

  /// Whether these references provably keep the object in being.
  bool keeps(const kube::Object& object, const kube::OwnerReferences& references);

  /// Why a lookup failed, if one did.
  const std::string& failure() const { return failure_; }

 private:
  bool lasts(const kube::OwnerReference& owner, std::string_view dependent_ns);

  Facts& facts_;
  std::map<std::string, bool> lasting_;  ///< By uid.
  std::string failure_;
};

}  // namespace ownerguard::policy
