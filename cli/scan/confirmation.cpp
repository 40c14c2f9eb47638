#include "scan/confirmation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "async/loop.hpp"
#include "kube/names.hpp"
#include "policy/audit.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::scan {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;

constexpr std::size_t side_by_side = 16;

class Confirmer {
 public:
  Confirmer(const Job& job, engine::Resolver& resolver, const Handler& handler, Coverage& coverage)
      : job_(job), resolver_(resolver), handler_(handler), coverage_(coverage) {}

  Task<> run(std::vector<Candidate>& candidates) {
    for (Candidate& candidate : candidates) {
      waiting_.push_back({std::move(candidate)});
    }
    co_await visit_all(job_.settle > 0s);
    // The samples can miss a collector that is at work, so only a whole pass shows that it has stopped.
    for (bool progressed = true; progressed && !waiting_.empty();) {
      co_await sample_until_quiet();
      progressed = co_await visit_all(true);
    }
    co_await visit_all(false);
  }

 private:
  struct Waiting {
    Candidate candidate;
    std::string postponed_version;  ///< The resourceVersion at which it was last postponed.
  };

  /// Follows the collector through its queue, until it has done nothing for `settle`. To read every waiting
  /// object each time would cost the square of their number, so each round stops after a few unchanged ones.
  Task<> sample_until_quiet() {
    constexpr std::size_t misses_per_round = 4;
    for (async::Time give_up = Clock::now() + job_.settle; !waiting_.empty() && Clock::now() < give_up;) {
      job_.progress("Waiting for the garbage collector to deal with " +
                    text::count_of(waiting_.size(), "object"));
      co_await async::sleep_for(std::min<Clock::duration>(job_.settle / 4, 500ms));
      for (std::size_t misses = 0; misses < std::min(misses_per_round, waiting_.size());) {
        const bool done = co_await visit_next(true);
        misses += done ? 0 : 1;
        give_up = done ? Clock::now() + job_.settle : give_up;
      }
    }
  }

  /// Returns whether any of the waiting objects was done with.
  Task<bool> visit_all(bool may_postpone) {
    const std::size_t count = waiting_.size();
    const std::function<Task<>(std::size_t)> visit = [&](std::size_t position) -> Task<> {
      job_.progress(fmt::format("Examining: {} of {}", position + 1, text::count_of(count, "object")));
      co_await visit_next(may_postpone);
    };
    co_await async::for_each_index(count, side_by_side, visit);
    co_return waiting_.size() < count;
  }

  /// Takes the first waiting object. False if it was postponed, and went to the back.
  Task<bool> visit_next(bool may_postpone) {
    Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    const Outcome outcome = co_await read_and_handle(next, may_postpone);
    if (outcome == Outcome::postponed) {
      waiting_.push_back(std::move(next));
    }
    co_return outcome != Outcome::postponed;
  }

  Task<Outcome> read_and_handle(Waiting& waiting, bool may_postpone) {
    constexpr int most_attempts = 8;
    const Candidate& candidate = waiting.candidate;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      kube::Lookup lookup =
          co_await job_.source.read(*candidate.resource, candidate.ns, candidate.name, async::Time::max());
      auto* object = lookup.as<kube::Object>();
      if (object == nullptr || is_alias(candidate, object->uid)) {
        note_if_unread(candidate, lookup);
        co_return Outcome::done;
      }
      const bool unchanged =
          !waiting.postponed_version.empty() && waiting.postponed_version == object->resource_version;
      if (may_postpone && unchanged) {
        co_return Outcome::postponed;
      }
      waiting.postponed_version = object->resource_version;
      const policy::Write stored = policy::as_stored(*candidate.resource, std::move(*object));
      const LiveObject live{*candidate.resource, stored, resolver_, timing_, may_postpone};
      const Outcome outcome = co_await handler_(live);
      if (outcome != Outcome::outdated) {
        co_return outcome;
      }
      waiting.postponed_version.clear();
    }
    note_unread(candidate, "it keeps changing");
    co_return Outcome::done;
  }

  /// One object can be served as two kinds, as OpenShift's Projects are Namespaces.
  bool is_alias(const Candidate& candidate, const std::string& uid) {
    return !uid.empty() &&
           first_seen_as_.try_emplace(uid, candidate.resource).first->second != candidate.resource;
  }

  void note_if_unread(const Candidate& candidate, const kube::Lookup& lookup) {
    if (const auto* unavailable = lookup.as<kube::Unavailable>()) {
      note_unread(candidate, unavailable->reason);
    } else if (const auto* unreadable = lookup.as<kube::Unreadable>()) {
      note_unread(candidate, unreadable->reason);
    }
  }

  void note_unread(const Candidate& candidate, const std::string& reason) {
    const std::string place = candidate.ns.empty() ? candidate.name : candidate.ns + "/" + candidate.name;
    coverage_.unread.push_back({candidate.resource->qualified_name(),
                                kube::describe(candidate.resource->kind, place) + ": " + reason});
  }

  const Job& job_;
  engine::Resolver& resolver_;
  const Handler& handler_;
  Coverage& coverage_;
  engine::Timing timing_{Clock::now()};
  std::deque<Waiting> waiting_;
  std::unordered_map<std::string, const kube::Resource*> first_seen_as_;
};

/// A misspelt namespace lists as an empty one, and would pass as clean.
Task<> require_namespace(const Job& job) {
  const kube::Resource* served = job.source.catalog().find("v1", "Namespace");
  if (served == nullptr) {
    co_return;
  }
  const kube::Resource namespaces = *served;
  const std::string cluster_scope;
  const kube::Lookup lookup = co_await job.source.read(namespaces, cluster_scope, job.ns, async::Time::max());
  if (lookup.is<kube::NotFound>()) {
    throw std::runtime_error("there is no namespace " + text::quote(job.ns));
  }
}

/// The indexes fill in `background`. Each fill holds its own table, and uses only the job's source.
Task<> run_in(async::TaskGroup& background, const Job& job, Wanted wanted, engine::Resolver::Trust trust,
              const Handler& handler, Coverage& coverage) {
  index::Index scanned(background, index::list_once(job.source));
  ScanResult found;
  co_await scan(job, wanted, scanned, found, coverage);
  if (!job.ns.empty() && coverage.objects == 0) {
    co_await require_namespace(job);
  }

  // One namespace's lists cannot show that an owner is in another.
  index::Index cluster_wide(background, index::list_once(job.source));
  engine::Resolver resolver(job.source, job.ns.empty() ? scanned : cluster_wide, trust, &scanned);
  Confirmer confirmer(job, resolver, handler, coverage);
  co_await confirmer.run(found.candidates);
}

}  // namespace

Task<> scan_and_confirm(const Job& job, Wanted wanted, engine::Resolver::Trust trust, const Handler& handler,
                        Coverage& coverage) {
  async::TaskGroup tasks(co_await boost::asio::this_coro::executor);
  co_await tasks.run(run_in(tasks, job, wanted, trust, handler, coverage));
}

}  // namespace ownerguard::scan
