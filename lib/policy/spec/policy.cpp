#include "policy/spec/policy.hpp"

#include <algorithm>

namespace ownerguard::policy {

Action Actions::of(const Rule& rule) const {
  for (const ActionOverrides* overrides : {&exception_, &general_}) {
    if (const auto found = overrides->find(&rule); found != overrides->end()) {
      return found->second == Action::strip ? strip_ : found->second;
    }
  }
  return rule.default_action;
}

bool Actions::any_strip() const {
  const auto strips = [this](const auto& entry) { return of(*entry.first) == Action::strip; };
  return std::ranges::any_of(exception_, strips) || std::ranges::any_of(general_, strips);
}

Actions Actions::with_strip_as_deny() const {
  Actions denying = *this;
  denying.strip_ = Action::deny;
  return denying;
}

Actions Policy::actions_for(const Write& write) const {
  const std::string resource = write.resource();
  const auto exception = std::ranges::find_if(exceptions, [&](const Exception& candidate) {
    return candidate.match.covers_object(resource, write.object) && candidate.match.covers_writer(write.user);
  });
  return {exception != exceptions.end() ? exception->actions : actions, actions};
}

bool Policy::honours_annotations(const Write& write) const {
  return std::ranges::count(annotated_resources, write.resource()) > 0;
}

}  // namespace ownerguard::policy
