#include "engine/finder.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "kube/built_in.hpp"
#include "kube/names.hpp"
#include "text/quote.hpp"

namespace ownerguard::engine {
namespace {

using namespace std::chrono_literals;
using async::Task;
using cluster::IndexedKind;
using policy::KindFact;
using policy::OwnerFact;
using Found = kube::Lookup::State;
using State = OwnerFact::State;

/// Discovery and watches trail the writes that they report, by far less than this.
constexpr auto lag = 100ms;

OwnerFact fact_of(State state, std::string reason = {}) {
  return {.state = state, .reason = std::move(reason)};
}

std::array<async::Time, 2> refresh_times(Timing timing) {
  return {timing.began, timing.began + lag};
}

OwnerFact interpret(const kube::Lookup& lookup, const std::string& uid) {
  if (lookup.state == Found::found && lookup.object.uid == uid && !uid.empty()) {
    return {.state = State::found, .deletion = lookup.object.deletion};
  }
  if (lookup.state == Found::unknown) {
    return fact_of(State::unknown, lookup.reason);
  }
  return lookup.reason.empty() ? fact_of(State::absent) : fact_of(State::unreadable, lookup.reason);
}

/// Tells an owner that is in another namespace from one that is gone. Its absence here is proved already.
Task<OwnerFact> locate(IndexedKind& kind, const cluster::PackedUid& uid, const std::string& ns,
                       async::Signal& news, Timing timing) {
  for (bool waiting = true; waiting && !kind.table().namespace_of(uid);) {
    const bool filling = kind.state() == IndexedKind::State::filling;
    const async::Time caught_up = kind.watched ? timing.began + lag : timing.began;
    const async::Time until = filling ? timing.deadline : std::min(caught_up, timing.deadline);
    waiting = co_await news.wait(until);
  }
  OwnerFact fact = fact_of(State::absent);
  if (const auto home = kind.table().namespace_of(uid); home && *home != ns && !home->empty()) {
    fact.state = State::elsewhere;
    fact.other_namespace = *home;
  }
  co_return fact;
}

}  // namespace

/// A live read, which goes on by itself if the index answers first.
struct Finder::Read {
  kube::Resource resource;
  std::string ns;
  std::string name;
  async::Time deadline;
  std::optional<kube::Lookup> result;
  async::Signal news;
};

std::optional<OwnerFact> Finder::approval(const IndexedKind& kind, const cluster::OwnerKey& key,
                                          std::string_view ns) {
  const auto deletion = trust_ == Trust::index ? kind.approve(key, ns) : std::nullopt;
  if (!deletion) {
    return std::nullopt;
  }
  ++counts_.index.at(static_cast<std::size_t>(Found::found));
  return OwnerFact{.state = State::found, .deletion = *deletion};
}

std::optional<OwnerFact> Finder::owner_at_once(const kube::OwnerReference& reference,
                                               std::string_view dependent_ns) {
  const kube::Resource* resource = source_.catalog().find(reference.api_version, reference.kind);
  if (trust_ != Trust::index || resource == nullptr || !resource->listable ||
      (resource->namespaced && dependent_ns.empty())) {
    return std::nullopt;
  }
  auto fact =
      approval(*index_.of(*resource), {reference.uid, reference.name}, resource->scope_for(dependent_ns));
  if (!fact) {
    ++counts_.index.at(static_cast<std::size_t>(Found::absent));
  }
  return fact;
}

Task<OwnerFact> Finder::owner(const kube::OwnerReference& reference, const std::string& dependent_ns,
                              Timing timing) {
  const auto refreshes = refresh_times(timing);
  std::optional<kube::Resource> followed;
  OwnerFact fact;
  for (std::size_t round = 0;; ++round) {
    const kube::Resource* served = source_.catalog().find(reference.api_version, reference.kind);
    if (served == nullptr) {
      followed.reset();
      fact = unserved(reference, dependent_ns);
    } else {
      if (followed != *served || fact.state == State::unknown) {
        followed = *served;
        fact = co_await follow(*followed, reference, dependent_ns, timing);
      }
      // A custom kind may have been deleted, or recreated with another scope, since the catalog was read.
      const bool current =
          kube::is_built_in_group(followed->group) || (round > 0 && fact.state != State::unknown);
      if (current || fact.state == State::found || fact.state == State::unreadable) {
        co_return fact;
      }
    }
    if (round == refreshes.size()) {
      co_return fact;
    }
    const std::string failure = co_await source_.refresh(refreshes.at(round), timing.deadline);
    if (!failure.empty()) {
      co_return fact.state == State::unknown ? fact : fact_of(State::unknown, "discovery failed: " + failure);
    }
  }
}

OwnerFact Finder::unserved(const kube::OwnerReference& reference, std::string_view dependent_ns) const {
  const kube::Catalog& catalog = source_.catalog();
  if (std::ranges::count(catalog.stale(), reference.api_version) > 0) {
    return fact_of(State::unknown,
                   "the server of " + text::quote(reference.api_version) + " is not answering");
  }
  // The collector also maps `<Kind>List`, to a path at which it finds nothing.
  if (constexpr std::string_view suffix = "List"; reference.kind.ends_with(suffix)) {
    const std::string item_kind = reference.kind.substr(0, reference.kind.size() - suffix.size());
    if (const auto* items = catalog.find(reference.api_version, item_kind);
        items != nullptr && items->kind == item_kind) {
      return fact_of(items->namespaced && dependent_ns.empty() ? State::namespaced : State::absent);
    }
  }
  const kube::Resource* meant = catalog.suggest(reference.api_version, reference.kind);
  // Only Kubernetes' own groups have no dot, so only there can files show that a spelling is wrong.
  const bool custom =
      kube::split_api_version(reference.api_version).group.find('.') != std::string_view::npos;
  if (!source_.knows_every_kind() && (custom || meant == nullptr)) {
    return fact_of(State::unreadable, "the snapshot holds nothing of that kind");
  }
  OwnerFact fact = fact_of(State::unresolvable);
  if (meant != nullptr) {
    fact.served_api_version = meant->api_version();
    fact.served_kind = meant->kind;
  }
  return fact;
}

Task<OwnerFact> Finder::follow(const kube::Resource& resource, const kube::OwnerReference& reference,
                               const std::string& dependent_ns, Timing timing) {
  if (resource.namespaced && dependent_ns.empty()) {
    co_return fact_of(State::namespaced);
  }
  if (!resource.listable) {
    co_return fact_of(State::unreadable, text::bare(resource.qualified_name()) + " cannot be listed");
  }
  const auto read = std::make_shared<Read>();
  read->resource = resource;
  read->ns = resource.scope_for(dependent_ns);
  read->name = reference.name;
  read->deadline = timing.deadline;

  const cluster::OwnerKey key(reference.uid, reference.name);
  const cluster::Index::Kind kind = index_.of(resource);
  const IndexedKind::Subscription subscription(*kind, key.uid, read->news);
  async::Loop* loop = co_await async::this_loop();
  for (bool started = false; !read->result;) {
    if (auto approved = approval(*kind, key, read->ns)) {
      co_return *approved;
    }
    if (!std::exchange(started, true)) {
      loop->spawn(carry_out(read));
    }
    if (!read->result) {
      const bool in_time = co_await read->news.wait(timing.deadline);
      if (!in_time) {
        co_return fact_of(State::unknown, "timed out");
      }
    }
  }
  OwnerFact fact = interpret(*read->result, reference.uid);
  if (fact.state == State::absent && resource.namespaced) {
    fact = co_await locate(*kind, key.uid, read->ns, read->news, timing);
  }
  co_return fact;
}

Task<> Finder::carry_out(std::shared_ptr<Read> read) {
  read->result = co_await object(read->resource, read->ns, read->name, read->deadline);
  read->news.notify();
}

Task<kube::Lookup> Finder::object(const kube::Resource& resource, const std::string& ns,
                                  const std::string& name, async::Time deadline) {
  kube::Lookup lookup = co_await source_.read(resource, ns, name, deadline);
  ++counts_.live.at(static_cast<std::size_t>(lookup.state));
  co_return lookup;
}

std::optional<KindFact> Finder::kind_at_once(std::string_view spelling) const {
  KindFact fact{.state = Found::found};
  for (const kube::Resource* candidate : source_.catalog().resolve(spelling)) {
    fact.candidates.push_back(*candidate);
  }
  return fact.candidates.empty() ? std::nullopt : std::optional(std::move(fact));
}

Task<KindFact> Finder::kind(const std::string& spelling, Timing timing) {
  KindFact fact;
  const auto refreshes = refresh_times(timing);
  for (const async::Time since : refreshes) {
    const std::string failure = co_await source_.refresh(since, timing.deadline);
    if (!failure.empty()) {
      fact.reason = "discovery failed: " + failure;
      co_return fact;
    }
    if (auto known = kind_at_once(spelling)) {
      co_return *known;
    }
  }
  if (source_.catalog().is_stale_group(kube::KindSpelling(spelling).group)) {
    fact.reason = "its API server is not answering";
  } else if (source_.knows_every_kind()) {
    fact.state = Found::absent;
  } else {
    fact.state = Found::unreadable;
    fact.reason = "the snapshot holds nothing of that kind";
  }
  co_return fact;
}

}  // namespace ownerguard::engine
