#include "policy/policy.hpp"

#include <algorithm>

#include "kube/resource.hpp"

namespace ownerguard::policy {

void Actions::override_with(const Actions& other) {
  std::ranges::transform(other.chosen_, chosen_, chosen_.begin(),
                         [](auto theirs, auto ours) { return theirs ? theirs : ours; });
}

Action Actions::of(Rule rule) const {
  return chosen_.at(static_cast<std::size_t>(rule)).value_or(default_action(rule));
}

bool Actions::any_strip() const {
  return std::ranges::any_of(chosen_, [](auto action) { return action == Action::strip; });
}

Actions Policy::actions_for(const Write& write) const {
  Actions result = actions;
  const std::string resource = kube::qualify(write.plural, write.group);
  const auto exception = std::ranges::find_if(exceptions, [&](const Exception& candidate) {
    return candidate.match.covers(resource, write.object, write.user);
  });
  if (exception != exceptions.end()) {
    result.override_with(exception->actions);
  }
  return result;
}

}  // namespace ownerguard::policy
