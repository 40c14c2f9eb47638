// Several owners are normal, and so is a hand-over from one controller to the next. Owners are fighting if
// one write adds a second owner of the same kind and also rewrites the content.

#include "policy/rules/contested_object.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "kube/names.hpp"
#include "policy/controller/record.hpp"
#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"
#include "policy/write.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy::rules {
namespace {

template <class Items, class Describe>
std::string list_some(const Items& items, Describe describe_one) {
  constexpr std::size_t most = 8;
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    if (i > 0) {
      list += i + 1 == items.size() ? " and " : ", ";
    }
    list += describe_one(items[i]);
  }
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

auto group_and_kind(const kube::OwnerReference& reference) {
  return std::pair(kube::split_api_version(reference.api_version).group, std::string_view(reference.kind));
}

/// Whether the mutating hook added the entry, in which case the writer is not claiming the object.
bool was_filled_in(const kube::OwnerReference& owner, const kube::Object& object) {
  const auto record = owner.is_controller() ? Record::own(object) : std::nullopt;
  return record && record->uid == owner.uid && record->added() == Added::entry;
}

/// Whether the entry takes over from a controller of its own kind.
bool succeeds_controller(const kube::OwnerReference& owner, const kube::Object& old) {
  const kube::OwnerReference* previous = find_controller(old.owners);
  return owner.is_controller() && previous != nullptr && group_and_kind(*previous) == group_and_kind(owner);
}

constexpr const char* one_object_each = "Give each owner its own object, or make them agree.";

std::optional<Explanation> check(const Write& write) {
  if (!write.old || write.content.keys.empty()) {
    return std::nullopt;
  }
  std::set<std::string_view> old_uids;
  for (const kube::OwnerReference& owner : write.old->owners) {
    old_uids.insert(owner.uid);
  }
  std::map<std::pair<std::string_view, std::string_view>, const kube::OwnerReference*> staying;
  for (const kube::OwnerReference& owner : write.object.owners) {
    if (old_uids.contains(owner.uid)) {
      staying.emplace(group_and_kind(owner), &owner);
    }
  }
  for (const kube::OwnerReference& owner : write.object.owners) {
    const auto rival = staying.find(group_and_kind(owner));
    if (!old_uids.contains(owner.uid) && rival != staying.end() && !was_filled_in(owner, write.object) &&
        !succeeds_controller(owner, *write.old)) {
      return Explanation{
          .problem = fmt::format("this write adds {} as an owner beside {} and rewrites {}.", describe(owner),
                                 describe(*rival->second), list_some(write.content.keys, text::quote)),
          .consequence = "Kubernetes would let them overwrite each other.",
          .fix = one_object_each,
      };
    }
  }
  return std::nullopt;
}

}  // namespace

constinit const Rule contested_object{
    .id = "contested-object",
    .summary = "Two owners are fighting over the object.",
    .default_action = Action::warn,
    .allowed_actions = any_action_but_strip,
    .check = check,
};

Explanation content_keeps_flipping(const Write& write) {
  return {
      .problem =
          fmt::format("{} of {} keeps flipping back and forth between its owners {}.",
                      list_some(write.content.keys, text::quote), this_object(write.object),
                      list_some(write.object.owners, [](const auto& owner) { return describe(owner); })),
      .consequence = "Kubernetes would let that go on.",
      .fix = one_object_each,
  };
}

Explanation controller_keeps_flipping(const kube::OwnerReference& from, const kube::OwnerReference& to) {
  return {
      .problem =
          fmt::format("the controller keeps flipping between {} and {}.", describe(from), describe(to)),
      .consequence = "Kubernetes would delete the object with whichever wrote last.",
      .fix = "Give each controller its own object.",
  };
}

}  // namespace ownerguard::policy::rules
