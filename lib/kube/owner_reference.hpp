#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace ownerguard::kube {

struct OwnerReference {
  std::string api_version;
  std::string kind;
  std::string name;
  std::string uid;
  std::optional<bool> controller;
  std::optional<bool> block_owner_deletion;

  bool is_controller() const { return controller.value_or(false); }
  bool blocks_deletion() const { return block_owner_deletion.value_or(false); }

  /// What the garbage collector looks up. It leaves out the two flags.
  auto identity() const { return std::tie(uid, name, kind, api_version); }

  bool operator==(const OwnerReference&) const = default;
};

using OwnerReferences = std::vector<OwnerReference>;

const OwnerReference* find_controller(const OwnerReferences& references);
const OwnerReference* find_uid(const OwnerReferences& references, std::string_view uid);

/// `ConfigMap "settings"`, safe to print.
std::string describe(const OwnerReference& reference);

}  // namespace ownerguard::kube
