#include "engine/resolver.hpp"

#include <algorithm>
#include <array>

#include "kube/built_in.hpp"
#include "kube/names.hpp"
#include "text/quote.hpp"

namespace ownerguard::engine {
namespace {

using namespace std::chrono_literals;
using async::Task;
using index::IndexedKind;
using index::SyncState;
using kube::OwnerReference;
using kube::Unavailable;
using kube::Unreadable;
using policy::KindLookup;
using policy::OwnerMissing;
using policy::OwnerStatus;

/// Discovery and watches report a write well within this time.
constexpr auto lag = 100ms;

/// Most kinds are listed within this time. A review waits that long for a kind's first list even if the
/// verdict does not depend on it, because the message is better for naming the owner's namespace.
constexpr auto usual_first_list = 500ms;

/// An unknown kind is looked for twice, in case it was installed just before the review.
std::array<async::Time, 2> refresh_times(Timing timing) {
  return {timing.began, timing.began + lag};
}

OwnerStatus to_status(const kube::Lookup& lookup, const std::string& uid) {
  if (const auto* unavailable = lookup.as<Unavailable>()) {
    return *unavailable;
  }
  if (const auto* unreadable = lookup.as<Unreadable>()) {
    return *unreadable;
  }
  const auto* owner = lookup.as<kube::Object>();
  if (owner != nullptr && owner->uid == uid && !uid.empty()) {
    return policy::OwnerFound{owner->deletion};
  }
  if (owner != nullptr && !owner->uid_is_known) {
    return Unreadable{"the snapshot does not give its uid"};
  }
  return OwnerMissing{};
}

/// Waits for the uid to show in the index: while the first list runs, until `list_deadline`, and after it
/// until `watch_deadline`.
Task<> wait_for_uid(IndexedKind& kind, index::PackedUid uid, async::Time list_deadline,
                    async::Time watch_deadline) {
  for (bool waiting = true; waiting && !kind.table().namespace_of(uid);) {
    waiting = co_await kind.wait_for_change(
        uid, kind.state() == SyncState::filling ? list_deadline : watch_deadline);
  }
}

/// A forbidden or unwatched kind will never be known any better, so its index is taken as it is.
bool is_incomplete(const IndexedKind& kind) {
  return kind.state() == SyncState::filling || kind.state() == SyncState::failing;
}

}  // namespace

const kube::Resource* indexable_resource(const kube::Catalog& catalog, const OwnerReference& reference,
                                         std::string_view dependent_ns) {
  const kube::Resource* resource = catalog.find(reference.api_version, reference.kind);
  if (resource == nullptr || !resource->listable || (resource->namespaced && dependent_ns.empty())) {
    return nullptr;
  }
  return resource;
}

void LookupCounts::Outcomes::add(const kube::Lookup& lookup) {
  found += lookup.is<kube::Object>() ? 1 : 0;
  absent += lookup.is<kube::NotFound>() ? 1 : 0;
  unreadable += lookup.is<Unreadable>() ? 1 : 0;
  unavailable += lookup.is<Unavailable>() ? 1 : 0;
}

/// One owner, looked for in the index and by a live read at once.
struct Resolver::Search {
  IndexedKind& kind;
  const kube::Resource& resource;
  const OwnerReference& reference;
  index::OwnerKey key;
  std::string ns;
  async::Time deadline;
  OwnerStatus status;
};

std::optional<policy::OwnerFound> Resolver::approve(const IndexedKind& kind, const index::OwnerKey& key,
                                                    std::string_view ns) {
  const auto deletion = trust_ == Trust::index ? kind.approve(key, ns) : std::nullopt;
  if (!deletion) {
    return std::nullopt;
  }
  ++counts_.index.found;
  return policy::OwnerFound{*deletion};
}

std::optional<policy::OwnerFound> Resolver::cached_owner(const OwnerReference& reference,
                                                         std::string_view dependent_ns) {
  const kube::Resource* resource = indexable_resource(source_.catalog(), reference, dependent_ns);
  if (trust_ != Trust::index || resource == nullptr) {
    return std::nullopt;
  }
  const auto found =
      approve(*index_.of(*resource), {reference.uid, reference.name}, resource->scope_for(dependent_ns));
  counts_.index.absent += found ? 0 : 1;
  return found;
}

Task<OwnerStatus> Resolver::owner(const OwnerReference& reference, const std::string& dependent_ns,
                                  Timing timing) {
  const auto refreshes = refresh_times(timing);
  for (std::size_t round = 0;; ++round) {
    OwnerStatus status;
    if (const kube::Resource* served = source_.catalog().find(reference.api_version, reference.kind)) {
      const kube::Resource resource = *served;  // The catalog may be replaced while we wait.
      status = co_await look_for(resource, reference, dependent_ns, timing);
      // The CRD may have been deleted, or recreated with another scope, since discovery was read. That shows
      // as a failed read. OwnerNamespaced comes from discovery alone, so it is checked against a fresh one.
      const bool may_be_outdated =
          status.is<Unavailable>() || (status.is<policy::OwnerNamespaced>() && round == 0);
      if (!may_be_outdated || kube::is_built_in_group(resource.group)) {
        co_return status;
      }
    } else {
      status = unserved(reference, dependent_ns);
    }
    if (round == refreshes.size()) {
      co_return status;
    }
    const api::Result<> refreshed = co_await source_.refresh(refreshes.at(round), timing.deadline);
    if (!refreshed) {
      co_return status.is<Unavailable>()
          ? status
          : Unavailable{"discovery failed: " + refreshed.error().explanation()};
    }
  }
}

OwnerStatus Resolver::unserved(const OwnerReference& reference, std::string_view dependent_ns) const {
  const kube::Catalog& catalog = source_.catalog();
  if (std::ranges::count(catalog.stale(), reference.api_version) > 0) {
    return Unavailable{"the server of " + text::quote(reference.api_version) + " is not answering"};
  }
  // The collector also maps `<Kind>List`, to a path at which it finds nothing.
  if (constexpr std::string_view suffix = "List"; reference.kind.ends_with(suffix)) {
    const std::string item_kind = reference.kind.substr(0, reference.kind.size() - suffix.size());
    if (const auto* items = catalog.find(reference.api_version, item_kind);
        items != nullptr && items->kind == item_kind) {
      return items->namespaced && dependent_ns.empty() ? OwnerStatus(policy::OwnerNamespaced{})
                                                       : OwnerMissing{};
    }
  }
  const kube::Resource* meant = catalog.suggest(reference.api_version, reference.kind);
  // Files cannot show that a custom group is not served. A group with no dot is never a custom one.
  const bool custom =
      kube::split_api_version(reference.api_version).group.find('.') != std::string_view::npos;
  if (!source_.knows_every_kind() && (custom || meant == nullptr)) {
    return Unreadable{"the snapshot holds nothing of that kind"};
  }
  policy::KindNotServed status;
  if (meant != nullptr) {
    status.likely_meant = {meant->api_version(), meant->kind};
  }
  return status;
}

Task<OwnerStatus> Resolver::look_for(const kube::Resource& resource, const OwnerReference& reference,
                                     const std::string& dependent_ns, Timing timing) {
  if (resource.namespaced && dependent_ns.empty()) {
    co_return policy::OwnerNamespaced();
  }
  if (!resource.listable) {
    co_return Unreadable{text::bare(resource.qualified_name()) + " cannot be listed"};
  }
  const index::Index::Kind kind = index_.of(resource);
  Search search{*kind,
                resource,
                reference,
                {reference.uid, reference.name},
                std::string(resource.scope_for(dependent_ns)),
                timing.deadline};
  if (const auto found = approve(*kind, search.key, search.ns)) {
    co_return *found;
  }
  Task<> lookup =
      trust_ == Trust::index ? async::first_of(read_live(search), await_approval(search)) : read_live(search);
  co_await std::move(lookup);
  if (!search.status.is<OwnerMissing>()) {
    co_return search.status;
  }
  if (resource.namespaced) {
    // A command has no deadline, and always waits for the list.
    const async::Time list_deadline = timing.deadline == async::Time::max()
                                          ? timing.deadline
                                          : std::min(kind->created + usual_first_list, timing.deadline);
    co_await wait_for_uid(*kind, search.key.uid, list_deadline, timing.began);
  }
  co_return place_missing_owner(*kind, search.key, dependent_ns,
                                !resource.namespaced || (!kind->watched && !is_incomplete(*kind)));
}

Task<> Resolver::read_live(Search& search) {
  const kube::Lookup lookup =
      co_await object(search.resource, search.ns, search.reference.name, search.deadline);
  if (!search.status.is<policy::OwnerFound>()) {
    search.status = to_status(lookup, search.reference.uid);
  }
}

/// An owner that was only just created may arrive by the watch before a slow read returns.
Task<> Resolver::await_approval(Search& search) {
  for (bool waiting = true; waiting;) {
    waiting = co_await search.kind.wait_for_change(search.key.uid, search.deadline);
    if (const auto found = waiting ? approve(search.kind, search.key, search.ns) : std::nullopt) {
      search.status = *found;
      co_return;
    }
  }
}

OwnerStatus Resolver::place_missing_owner(const IndexedKind& kind, const index::OwnerKey& key,
                                          std::string_view dependent_ns, bool index_is_complete) const {
  if (const auto home = kind.table().namespace_of(key.uid)) {
    const bool elsewhere = *home != dependent_ns && !home->empty();
    return elsewhere ? OwnerStatus(policy::OwnerElsewhere{std::string(*home)}) : OwnerMissing{};
  }
  const index::Index& widest = namespace_index_ != nullptr ? *namespace_index_ : index_;
  if (const kube::Resource* actual = widest.kind_holding(key, dependent_ns);
      actual != nullptr && actual->kind != kind.resource.kind) {
    return OwnerMissing{.actual_kind = policy::ServedKind{actual->api_version(), actual->kind}};
  }
  return OwnerMissing{.may_be_elsewhere = !index_is_complete};
}

Task<OwnerStatus> Resolver::locate(const OwnerReference& reference, const std::string& dependent_ns,
                                   Timing timing) {
  const kube::Resource* resource = source_.catalog().find(reference.api_version, reference.kind);
  if (resource == nullptr) {
    co_return unserved(reference, dependent_ns);
  }
  const index::Index::Kind kind = index_.of(*resource);
  const index::OwnerKey key(reference.uid, reference.name);
  co_await wait_for_uid(*kind, key.uid, timing.deadline, std::min(timing.began + lag, timing.deadline));
  OwnerStatus status = place_missing_owner(*kind, key, dependent_ns, !is_incomplete(*kind));
  if (status.is<OwnerMissing>() && status.as<OwnerMissing>()->may_be_elsewhere) {
    const bool filling = kind->state() == SyncState::filling;
    co_return Unavailable{"it is not in this namespace, and the list of " +
                          text::bare(kind->resource.qualified_name()) + " in the others " +
                          (filling ? "is not complete yet" : "cannot be kept current")};
  }
  co_return status;
}

Task<kube::Lookup> Resolver::object(const kube::Resource& resource, const std::string& ns,
                                    const std::string& name, async::Time deadline) {
  kube::Lookup lookup = co_await source_.read(resource, ns, name, deadline);
  counts_.live.add(lookup);
  co_return lookup;
}

std::optional<KindLookup> Resolver::cached_kind(std::string_view spelling) const {
  const auto candidates = source_.catalog().resolve(spelling);
  if (candidates.size() <= 1) {
    return candidates.empty() ? std::nullopt : std::optional<KindLookup>(*candidates.front());
  }
  policy::AmbiguousKind ambiguous;
  for (const kube::Resource* candidate : candidates) {
    ambiguous.candidates.push_back(kube::qualify(candidate->kind, candidate->group));
  }
  return ambiguous;
}

Task<KindLookup> Resolver::kind(const std::string& spelling, Timing timing) {
  const auto refreshes = refresh_times(timing);
  for (const async::Time since : refreshes) {
    const api::Result<> refreshed = co_await source_.refresh(since, timing.deadline);
    if (!refreshed) {
      co_return Unavailable{"discovery failed: " + refreshed.error().explanation()};
    }
    if (auto known = cached_kind(spelling)) {
      co_return *known;
    }
  }
  if (source_.catalog().is_stale_group(kube::KindSpelling(spelling).group)) {
    co_return Unavailable{"its API server is not answering"};
  }
  if (!source_.knows_every_kind()) {
    co_return Unreadable{"the snapshot holds nothing of that kind"};
  }
  co_return kube::NotFound();
}

}  // namespace ownerguard::engine
