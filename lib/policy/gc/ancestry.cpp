#include "policy/gc/ancestry.hpp"

#include <map>

#include "policy/gc/dependent.hpp"

namespace ownerguard::policy::gc {
namespace {

constexpr std::size_t most_ancestors = 64;

Outlook outlook_under_terminating_owner(kube::Deletion deletion) {
  return deletion == kube::Deletion::orphan ? Outlook(Unproved{}) : Outlook(Doomed{});
}

class AncestorWalk {
 public:
  explicit AncestorWalk(Facts& facts) : facts_(facts) {}

  Outlook outlook_of(const kube::Object& object, const kube::OwnerReferences& references) {
    Dependent dependent(object, references, facts_);
    Outlook best = references.empty() ? Outlook(Survives{}) : Outlook(Doomed{});
    for (std::size_t position = 0; position < references.size() && !best.is<Survives>(); ++position) {
      Outlook outlook = outlook_under(references[position], dependent.owner(position), object.ns);
      if (outlook.index() > best.index()) {  // The cases of Outlook are in order of merit.
        best = std::move(outlook);
      }
    }
    return best;
  }

 private:
  Outlook outlook_under(const kube::OwnerReference& owner, const OwnerStatus& status, std::string_view ns) {
    if (stalls_collector(status)) {
      return Survives{};
    }
    if (dangles(status)) {
      return Doomed{};
    }
    if (const auto* failure = status.as<Unavailable>()) {
      return Unavailable{lookup_failed(describe(owner), failure->reason)};
    }
    if (status.is<Unreadable>() || visited_.size() >= most_ancestors) {
      return Unproved{};
    }
    if (!is_living(status)) {
      return outlook_under_terminating_owner(status.as<OwnerFound>()->deletion);
    }
    // An owner that is met again on the way up is part of a cycle, which the collector never breaks.
    const auto [entry, is_new] = visited_.try_emplace(owner.uid, Survives{});
    if (is_new) {
      entry->second = read_and_ascend(owner, ns);
    }
    return entry->second;
  }

  Outlook read_and_ascend(const kube::OwnerReference& owner, std::string_view dependent_ns) {
    const KindLookup kind = facts_.kind(qualified_kind(owner));
    const auto* resource = kind.as<kube::Resource>();
    if (resource == nullptr) {
      return Unproved{};
    }
    const kube::Lookup lookup = facts_.object(*resource, resource->scope_for(dependent_ns), owner.name);
    if (const auto* failure = lookup.as<Unavailable>()) {
      return Unavailable{lookup_failed(describe(owner), failure->reason)};
    }
    if (lookup.is<Unreadable>()) {
      return Unproved{};
    }
    const auto* live = lookup.as<kube::Object>();
    if (live == nullptr || live->uid != owner.uid) {
      return Doomed{};
    }
    return live->terminating() ? outlook_under_terminating_owner(live->deletion)
                               : outlook_of(*live, live->owners);
  }

  Facts& facts_;
  std::map<std::string, Outlook> visited_;  ///< By uid.
};

}  // namespace

Outlook predict_outlook(const kube::Object& object, const kube::OwnerReferences& references, Facts& facts) {
  return AncestorWalk(facts).outlook_of(object, references);
}

}  // namespace ownerguard::policy::gc
