#include "kube/catalog.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "kube/built_in.hpp"
#include "kube/names.hpp"
#include "text/words.hpp"

namespace ownerguard::kube {
namespace {

/// Narrows the candidates to those that pass the test, unless none does.
template <class Test>
void prefer(std::vector<const Resource*>& candidates, Test test) {
  if (std::ranges::any_of(candidates, test)) {
    std::erase_if(candidates, std::not_fn(test));
  }
}

void prefer_built_in(std::vector<const Resource*>& candidates) {
  prefer(candidates, [](const Resource* resource) { return is_built_in_group(resource->group); });
  prefer(candidates, [](const Resource* resource) { return resource->group.empty(); });
}

}  // namespace

void Catalog::add(const Resource& resource) {
  if (find(resource.api_version(), resource.kind) != nullptr) {
    return;
  }
  const std::size_t position = resources_.size();
  const std::string lowered = text::lower_case(resource.kind);
  if (std::ranges::none_of(called(lowered), [&](const Resource* known) {
        return known->group == resource.group && known->kind == resource.kind;
      })) {
    preferred_.push_back(position);
    std::set<std::string> words(resource.short_names.begin(), resource.short_names.end());
    words.insert({lowered, resource.plural});
    for (const std::string& word : words) {
      by_word_.emplace(word, position);
    }
  }
  by_kind_.emplace(resource.kind, position);
  by_kind_.emplace(lowered, position);
  resources_.push_back(resource);
}

const Resource* Catalog::find(std::string_view api_version, std::string_view kind) const {
  const GroupVersion wanted = split_api_version(api_version);
  for (auto at = by_kind_.lower_bound(kind); at != by_kind_.end() && at->first == kind; ++at) {
    const Resource& resource = resources_[at->second];
    if (resource.group == wanted.group && resource.version == wanted.version) {
      return &resource;
    }
  }
  return nullptr;
}

const Resource* Catalog::suggest(std::string_view api_version, std::string_view kind) const {
  auto candidates = called(kind);
  const GroupVersion given = split_api_version(api_version);
  // "apps" alone parses as a version, but was meant as the group.
  prefer(candidates, [&](const Resource* resource) {
    return resource->group == given.group || resource->group == given.version;
  });
  prefer_built_in(candidates);
  return candidates.size() == 1 ? candidates.front() : nullptr;
}

std::vector<const Resource*> Catalog::resolve(std::string_view spelling) const {
  const KindSpelling parts(spelling);
  auto candidates = called(parts.word);
  if (parts.group.empty()) {
    prefer_built_in(candidates);
  } else {
    const std::string group = text::lower_case(parts.group);
    std::erase_if(candidates, [&](const Resource* resource) { return resource->group != group; });
  }
  return candidates;
}

std::vector<Resource> Catalog::preferred() const {
  std::vector<Resource> resources;
  resources.reserve(preferred_.size());
  for (const std::size_t position : preferred_) {
    resources.push_back(resources_[position]);
  }
  return resources;
}

bool Catalog::is_stale_group(std::string_view group) const {
  return std::ranges::any_of(
      stale_, [&](const std::string& stale) { return split_api_version(stale).group == group; });
}

std::vector<const Resource*> Catalog::called(std::string_view word) const {
  std::vector<const Resource*> found;
  for (auto [at, end] = by_word_.equal_range(text::lower_case(word)); at != end; ++at) {
    found.push_back(&resources_[at->second]);
  }
  return found;
}

}  // namespace ownerguard::kube
