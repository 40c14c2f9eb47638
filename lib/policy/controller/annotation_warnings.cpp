#include "policy/controller/annotation_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "policy/controller/annotations.hpp"
#include "policy/controller/exemptions.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy {
namespace {

std::optional<std::string> why_ineffective(const Policy& policy, const Write& write, const std::string& key) {
  if (std::ranges::count(our_annotations, key) == 0) {
    return fmt::format("{} is not one of ownerguard's, and has no effect. Use {} or {}.", text::quote(key),
                       controller_annotation, copied_from_annotation);
  }
  if (key == filled_annotation || opts_out(write.object) || policy.honours_annotations(write)) {
    return std::nullopt;
  }
  if (const auto exemption = find_exemption(write.object)) {
    return fmt::format("{} has no effect: {} is never filled.", key, *exemption);
  }
  return fmt::format(
      "{} has no effect on {}. Add that resource to the policy's annotatedResources, or use a rule.", key,
      text::bare(write.resource()));
}

}  // namespace

std::vector<std::string> warn_of_ineffective_annotations(const Policy& policy, const Write& write) {
  constexpr std::size_t most_warnings = 8;
  const kube::StringMap& annotations = write.object.annotations;
  std::vector<std::string> warnings;
  for (auto entry = annotations.lower_bound(annotation_prefix);
       entry != annotations.end() && entry->first.starts_with(annotation_prefix) &&
       warnings.size() < most_warnings;
       ++entry) {
    const auto& [key, value] = *entry;
    if ((write.old && kube::lookup(write.old->annotations, key) == value) ||
        is_workload_controllers_write(write)) {
      continue;
    }
    if (const auto problem = why_ineffective(policy, write, key)) {
      warnings.push_back("annotation: " + *problem);
    }
  }
  return warnings;
}

}  // namespace ownerguard::policy
