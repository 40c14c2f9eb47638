#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "kube/owner_reference.hpp"

namespace ownerguard::kube {

using StringMap = std::map<std::string, std::string, std::less<>>;

inline std::optional<std::string_view> lookup(const StringMap& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

enum class Deletion : std::uint8_t {
  none,
  pending,     ///< Terminating, held by an ordinary finalizer.
  foreground,  ///< Terminating, and its dependents are being deleted first.
  orphan,      ///< Terminating, and its dependents are being released.
};

/// An object's identity and ownership. Its content is never kept.
struct Object {
  std::string api_version;
  std::string kind;
  std::string ns;  ///< Empty at cluster scope.
  std::string name;
  std::string generate_name;
  std::string uid;
  std::string resource_version;
  StringMap labels;
  StringMap annotations;             ///< Without last-applied-configuration, which holds Secret data.
  std::size_t annotation_bytes = 0;  ///< Of all of them, which the API server limits.
  OwnerReferences owners;
  Deletion deletion = Deletion::none;
  bool uid_is_known = true;  ///< False for a manifest that does not say which uid a cluster has for it.

  bool terminating() const { return deletion != Deletion::none; }

  /// Under generateName, the mutating hook is called before the object has a name.
  const std::string& name_or_prefix() const { return name.empty() ? generate_name : name; }
};

}  // namespace ownerguard::kube
