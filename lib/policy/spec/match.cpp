#include "policy/spec/match.hpp"

#include <algorithm>

#include "text/words.hpp"

namespace ownerguard::policy {
namespace {

bool any_matches(const Match::Globs& globs, std::string_view word) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return text::matches_glob(glob, word); });
}

/// No glob matches what is not there: a cluster-scoped object is in no namespace, not even `*`.
bool allows(const Match::Globs& globs, std::string_view word) {
  return globs.empty() || (!word.empty() && any_matches(globs, word));
}

bool all_present(const kube::StringMap& wanted, const kube::StringMap& actual) {
  return std::ranges::all_of(wanted, [&](const auto& entry) {
    const auto value = kube::lookup(actual, entry.first);
    return value && text::matches_glob(entry.second, *value);
  });
}

}  // namespace

bool Match::covers_resource(std::string_view qualified_name) const {
  return allows(resources, qualified_name);
}

bool Match::covers_object(std::string_view resource, const kube::Object& object) const {
  return covers_resource(resource) && allows(namespaces, object.ns) &&
         allows(names, object.name_or_prefix()) && all_present(labels, object.labels) &&
         all_present(annotations, object.annotations);
}

bool Match::covers_writer(const kube::User& user) const {
  const auto is_listed = [&](const std::string& group) { return any_matches(groups, group); };
  return allows(users, user.name) && (groups.empty() || std::ranges::any_of(user.groups, is_listed));
}

}  // namespace ownerguard::policy
