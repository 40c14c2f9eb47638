#include "policy/lineage.hpp"

#include "kube/names.hpp"
#include "policy/survey.hpp"

namespace ownerguard::policy {

bool Lineage::keeps(const kube::Object& object, const kube::OwnerReferences& references) {
  Survey survey(object, references, {}, facts_);
  if (survey.outlook() == Outlook::permanent) {
    return true;
  }
  for (std::size_t position = 0; position < references.size(); ++position) {
    const OwnerFact& fact = survey.fact(position);
    if (fact.state == OwnerFact::State::unknown) {
      failure_ = fact.reason;
    } else if (fact.state == OwnerFact::State::found && fact.deletion == kube::Deletion::none &&
               lasts(references[position], object.ns)) {
      return true;
    }
  }
  return false;
}

bool Lineage::lasts(const kube::OwnerReference& owner, std::string_view dependent_ns) {
  constexpr std::size_t most_ancestors = 64;
  // An owner that is met again on the way up is part of a cycle, which the collector never breaks.
  const auto [known, is_new] = lasting_.try_emplace(owner.uid, true);
  if (!is_new) {
    return known->second;
  }
  const KindFact kind =
      facts_.kind(kube::qualify(owner.kind, kube::split_api_version(owner.api_version).group));
  kube::Lookup lookup{.state = kube::Lookup::State::unreadable};
  if (kind.candidates.size() == 1 && lasting_.size() <= most_ancestors) {
    const kube::Resource& resource = kind.candidates.front();
    lookup = facts_.object(resource, resource.scope_for(dependent_ns), owner.name);
  }
  if (lookup.state == kube::Lookup::State::unknown) {
    failure_ = lookup.reason;
  }
  known->second = lookup.object.uid == owner.uid && keeps(lookup.object, lookup.object.owners);
  return known->second;
}

}  // namespace ownerguard::policy
