#include "audit/examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "kube/names.hpp"
#include "policy/inspection.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::audit {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
using State = kube::Lookup::State;

class Examiner {
 public:
  Examiner(const Job& job, engine::Finder& finder, const Judge& judge, Coverage& coverage)
      : job_(job), finder_(finder), judge_(judge), coverage_(coverage) {}

  Task<> run(std::vector<Suspect> suspects) {
    // While objects keep going, the collector is still working through its queue.
    async::Time give_up = Clock::now() + job_.settle;
    for (bool first = true; !suspects.empty(); first = false) {
      const std::size_t before = suspects.size();
      suspects = co_await hear_all(suspects, Clock::now() < give_up || (first && job_.settle > 0s));
      if (first || suspects.size() < before) {
        give_up = Clock::now() + job_.settle;
      }
      if (!suspects.empty()) {
        job_.progress("Waiting for the garbage collector to deal with " +
                      text::count_of(suspects.size(), "object"));
        co_await async::sleep_for(std::min<Clock::duration>(job_.settle / 4, 1s));
      }
    }
  }

 private:
  /// Returns those that were postponed.
  Task<std::vector<Suspect>> hear_all(const std::vector<Suspect>& suspects, bool may_postpone) {
    constexpr std::size_t side_by_side = 16;
    std::vector<Suspect> postponed;
    const std::function<Task<>(std::size_t)> hear_one = [&](std::size_t position) -> Task<> {
      job_.progress(
          fmt::format("Examining: {} of {}", position + 1, text::count_of(suspects.size(), "object")));
      const Ruling ruling = co_await hear(suspects[position], may_postpone);
      if (ruling == Ruling::postponed) {
        postponed.push_back(suspects[position]);
      }
    };
    co_await async::for_each_index(suspects.size(), side_by_side, hear_one);
    co_return postponed;
  }

  Task<Ruling> hear(const Suspect& suspect, bool may_postpone) {
    constexpr int most_attempts = 8;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      kube::Lookup lookup =
          co_await job_.source.read(*suspect.resource, suspect.ns, suspect.name, async::Time::max());
      if (lookup.state == State::unknown || lookup.state == State::unreadable) {
        note_unread(suspect, lookup.reason);
      }
      if (lookup.state != State::found || is_alias(suspect, lookup.object.uid)) {
        co_return Ruling::closed;
      }
      const policy::Write stored = policy::as_stored(*suspect.resource, std::move(lookup.object));
      const Case hearing{*suspect.resource, stored, finder_, timing_, may_postpone};
      const Ruling ruling = co_await judge_(hearing);
      if (ruling != Ruling::outdated) {
        co_return ruling;
      }
    }
    note_unread(suspect, "it keeps changing");
    co_return Ruling::closed;
  }

  /// One object can be served as two kinds, as OpenShift's Projects are Namespaces.
  bool is_alias(const Suspect& suspect, const std::string& uid) {
    return !uid.empty() &&
           first_seen_as_.try_emplace(uid, suspect.resource).first->second != suspect.resource;
  }

  void note_unread(const Suspect& suspect, const std::string& reason) {
    const std::string place = suspect.ns.empty() ? suspect.name : suspect.ns + "/" + suspect.name;
    coverage_.unread.push_back(
        {suspect.resource->qualified_name(), kube::describe(suspect.resource->kind, place) + ": " + reason});
  }

  const Job& job_;
  engine::Finder& finder_;
  const Judge& judge_;
  Coverage& coverage_;
  engine::Timing timing_{Clock::now()};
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
  if (lookup.state == State::absent) {
    throw std::runtime_error("there is no namespace " + text::quote(job.ns));
  }
}

}  // namespace

Task<Coverage> examine(const Job& job, Wanted wanted, engine::Finder::Trust trust, const Judge& judge) {
  async::Loop* loop = co_await async::this_loop();
  cluster::Index scanned(*loop, cluster::list_once(job.source));
  Scan found;
  co_await scan(job, wanted, scanned, found);
  if (!job.ns.empty() && found.coverage.objects == 0) {
    co_await require_namespace(job);
  }

  // One namespace's lists cannot show that an owner is in another.
  cluster::Index cluster_wide(*loop, cluster::list_once(job.source));
  engine::Finder finder(job.source, job.ns.empty() ? scanned : cluster_wide, trust);
  Examiner examiner(job, finder, judge, found.coverage);
  co_await examiner.run(std::move(found.suspects));
  co_return found.coverage;
}

}  // namespace ownerguard::audit
