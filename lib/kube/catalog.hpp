#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kube/resource.hpp"

namespace ownerguard::kube {

/// The kinds that a cluster serves. Pointers into it last until the next add().
class Catalog {
 public:
  /// Add a group's preferred version first. A kind that is already there in this version is left as it is.
  void add(const Resource& resource);

  /// Notes a group version whose server did not answer discovery: its kinds are unknown, not absent.
  void mark_stale(std::string api_version) { stale_.push_back(std::move(api_version)); }

  /// Resolves an apiVersion and kind exactly as the garbage collector does.
  const Resource* find(std::string_view api_version, std::string_view kind) const;

  /// The served kind that an unserved apiVersion and kind most likely meant.
  const Resource* suggest(std::string_view api_version, std::string_view kind) const;

  /// The kinds that `Kind[.group]` may mean. Without a group, a built-in kind wins.
  std::vector<const Resource*> resolve(std::string_view spelling) const;

  /// One version of every kind.
  std::vector<Resource> preferred() const;

  const std::vector<Resource>& all() const { return resources_; }
  const std::vector<std::string>& stale() const { return stale_; }
  bool is_stale_group(std::string_view group) const;

 private:
  using Positions = std::multimap<std::string, std::size_t, std::less<>>;

  /// The preferred version of each kind that this word names, in any letter case.
  std::vector<const Resource*> called(std::string_view word) const;

  std::vector<Resource> resources_;
  std::vector<std::size_t> preferred_;
  Positions by_kind_;
  Positions by_word_;
  std::vector<std::string> stale_;
};

}  // namespace ownerguard::kube
