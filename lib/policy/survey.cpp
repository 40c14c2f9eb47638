#include "policy/survey.hpp"

#include <algorithm>
#include <unordered_map>

#include "kube/names.hpp"

namespace ownerguard::policy {

using State = OwnerFact::State;

Survey::Survey(const kube::Object& object, const kube::OwnerReferences& references,
               const kube::OwnerReferences& accepted, Facts& facts)
    : object_(object), references_(references), facts_(facts), known_(references.size()) {
  for (const kube::OwnerReference& reference : accepted) {
    accepted_.insert(reference.identity());
  }
}

const OwnerFact& Survey::fact(std::size_t position) {
  auto& known = known_[position];
  if (known) {
    return *known;
  }
  if (reference(position).uid == object_.uid && has_own_name(position)) {
    // No lookup would find an object that is only now being created.
    return known.emplace(OwnerFact{.state = State::found});
  }
  return known.emplace(facts_.owner(reference(position), object_.ns));
}

bool Survey::has_own_name(std::size_t position) const {
  const kube::OwnerReference& entry = reference(position);
  return entry.name == object_.name &&
         kube::names_kind(entry, kube::split_api_version(object_.api_version).group, object_.kind);
}

bool Survey::names_itself(std::size_t position) {
  return has_own_name(position) &&
         (fact(position).state == State::found || fact(position).state == State::absent);
}

std::size_t Survey::representative(std::size_t position) {
  if (references_.size() == 1) {
    return position;
  }
  if (representatives_.empty()) {
    find_representatives();
  }
  return representatives_[position];
}

void Survey::find_representatives() {
  const auto merit = [&](std::size_t position) {
    return std::tuple(!is_new(position), fact(position).state == State::found,
                      reference(position).is_controller());
  };
  std::unordered_map<std::string_view, std::size_t> best;
  for (std::size_t position = 0; position < references_.size(); ++position) {
    const auto [entry, first] = best.emplace(reference(position).uid, position);
    if (!first && merit(position) > merit(entry->second)) {
      entry->second = position;
    }
  }
  for (const kube::OwnerReference& entry : references_) {
    representatives_.push_back(best[entry.uid]);
  }
}

const Survey::Tally& Survey::tally() {
  if (tally_) {
    return *tally_;
  }
  Tally& tally = tally_.emplace(Tally{});
  for (std::size_t position = 0; position < references_.size(); ++position) {
    const OwnerFact& owner = fact(position);
    tally.stalled |= owner.stalls_collector();
    tally.unreadable |= owner.state == State::unreadable;
    tally.unknown |= owner.state == State::unknown;
    if (owner.state == State::found && owner.deletion != kube::Deletion::foreground) {
      const std::string_view uid = reference(position).uid;
      tally.several_keep |= tally.keeping_uid.value_or(uid) != uid;
      tally.keeping_uid = uid;
      tally.living_owner |= owner.deletion == kube::Deletion::none;
    }
  }
  return tally;
}

Fate Survey::fate(std::size_t dangling_position) {
  const Tally& all = tally();
  if (all.stalled) {
    return Fate::stalled;
  }
  if (all.keeping_uid) {
    return all.several_keep || all.keeping_uid != reference(dangling_position).uid ? Fate::stripped
                                                                                   : Fate::leaked;
  }
  if (all.unknown) {
    return Fate::unknown;
  }
  return all.unreadable ? Fate::unreadable : Fate::deleted;
}

Outlook Survey::outlook() {
  const Tally& all = tally();
  if (references_.empty() || all.stalled) {
    return Outlook::permanent;
  }
  if (all.living_owner) {
    return Outlook::kept;
  }
  return all.unknown || all.unreadable ? Outlook::unproved : Outlook::doomed;
}

std::string Survey::first_failure() {
  const auto failed =
      std::ranges::find_if(known_, [](const auto& fact) { return fact && fact->state == State::unknown; });
  return failed == known_.end() ? "" : failed->value_or(OwnerFact()).reason;
}

}  // namespace ownerguard::policy
