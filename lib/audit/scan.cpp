#include "audit/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "policy/filled_record.hpp"
#include "policy/inspection.hpp"
#include "text/words.hpp"

namespace ownerguard::audit {
namespace {

using async::Task;
using cluster::IndexedKind;

/// An owner that has to exist for a dependent to be sound.
struct Claim {
  cluster::OwnerKey key;
  const kube::Resource* resource;
  std::size_t dependent;
};

/// Assumes that every owner exists, and notes each assumption. Any other question raises suspicion.
class HopefulFacts final : public policy::Facts {
 public:
  HopefulFacts(const kube::Catalog& catalog, std::deque<Claim>& claims, std::size_t dependent)
      : catalog_(catalog), claims_(claims), dependent_(dependent) {}

  bool suspicious = false;

  policy::OwnerFact owner(const kube::OwnerReference& reference, std::string_view dependent_ns) override {
    const kube::Resource* resource = catalog_.find(reference.api_version, reference.kind);
    if (resource == nullptr || !resource->listable || (resource->namespaced && dependent_ns.empty())) {
      suspicious = true;
    } else if (std::ranges::count(claimed_, &reference) == 0) {
      claims_.push_back({{reference.uid, reference.name}, resource, dependent_});
      claimed_.push_back(&reference);
    }
    return {.state = policy::OwnerFact::State::found};
  }

  policy::KindFact kind(std::string_view spelling) override {
    const auto candidates = catalog_.resolve(spelling);
    if (candidates.size() != 1) {
      return suspect<policy::KindFact>();
    }
    return {.candidates = {*candidates.front()}, .state = kube::Lookup::State::found};
  }

  kube::Lookup object(const kube::Resource& /*resource*/, std::string_view /*ns*/,
                      std::string_view /*name*/) override {
    return suspect<kube::Lookup>();
  }

  kube::Permission may(const kube::Access& /*access*/) override { return suspect<kube::Permission>(); }

 private:
  template <class Answer>
  Answer suspect() {
    suspicious = true;
    return {};
  }

  const kube::Catalog& catalog_;
  std::deque<Claim>& claims_;
  std::size_t dependent_;
  std::vector<const kube::OwnerReference*> claimed_;
};

bool holds_objects_of_its_own(const kube::Resource& resource) {
  // The first are core Events under another name. The second are not stored: a list makes the API server run
  // probes.
  const std::string name = resource.qualified_name();
  return resource.listable && name != "events.events.k8s.io" && name != "componentstatuses";
}

bool is_glob(const std::string& word) {
  return word.find('*') != std::string::npos;
}

class Scanner {
 public:
  Scanner(const Job& job, Wanted wanted, cluster::Index& index, Scan& result)
      : job_(job), wanted_(wanted), index_(index), result_(result), catalog_(job.source.catalog()) {}

  Task<> run() {
    constexpr std::size_t side_by_side = 8;
    choose_resources();
    const std::function<Task<>(std::size_t)> read = [this](std::size_t position) {
      return read_kind(result_.resources[position]);
    };
    co_await async::for_each_index(result_.resources.size(), side_by_side, read);
    for (const Claim& claim : claims_) {
      const cluster::Index::Kind kind = index_.of(*claim.resource);
      while (kind->state() ==
             IndexedKind::State::filling) {  // A cluster-scoped kind, in a scan of one namespace.
        co_await async::sleep_for(std::chrono::milliseconds(2));
      }
      Dependent& dependent = dependents_[claim.dependent];
      dependent.suspicious |= !kind->table().find(claim.key, claim.resource->scope_for(dependent.place.ns));
    }
    for (Dependent& dependent : dependents_) {
      if (dependent.suspicious) {
        result_.suspects.push_back(std::move(dependent.place));
      }
    }
    std::ranges::sort(result_.coverage.unread, {}, &Unread::resource);
  }

 private:
  struct Dependent {
    Suspect place;
    bool suspicious = false;
  };

  void choose_resources() {
    result_.resources = catalog_.preferred();
    std::erase_if(result_.resources, [&](const kube::Resource& resource) {
      return !holds_objects_of_its_own(resource) || !in_scope(resource);
    });
    for (const std::string& word : job_.resources) {
      if (!job_.ignore_not_found && std::ranges::none_of(result_.resources, [&](const auto& resource) {
            return names(word, resource);
          })) {
        result_.coverage.unread.push_back(
            {word, job_.ns.empty() ? "it names no resource that can be listed"
                                   : "it names no resource that can be listed in a namespace"});
      }
    }
    for (const std::string& api_version : catalog_.stale()) {
      // What it serves is not known, so any glob may cover it.
      if (job_.resources.empty() || std::ranges::any_of(job_.resources, is_glob)) {
        result_.coverage.unread.push_back({api_version, "its server is not answering"});
      }
    }
  }

  bool in_scope(const kube::Resource& resource) const {
    return (job_.ns.empty() || resource.namespaced) &&
           (job_.resources.empty() || std::ranges::any_of(job_.resources, [&](const std::string& word) {
              return names(word, resource);
            }));
  }

  bool names(const std::string& word, const kube::Resource& resource) const {
    return text::matches_glob(word, resource.plural + '.' + resource.group) ||
           std::ranges::any_of(catalog_.resolve(word),
                               [&](const kube::Resource* meant) { return *meant == resource; });
  }

  Task<> read_kind(const kube::Resource& resource) {
    const cluster::Index::Kind kind = index_.reset(resource);
    bool covered = job_.source.knows_every_kind();  // A snapshot says nothing of the kinds that it lacks.
    const codec::VisitObject visit = [&](kube::Object& object) {
      covered = true;
      kind->put(object);
      consider(resource, std::move(object));
    };
    const std::string failure = co_await job_.source.list(resource, job_.ns, visit);
    kind->set_state(failure.empty() ? IndexedKind::State::healthy : IndexedKind::State::failing);
    if (failure.empty()) {
      result_.coverage.kinds += covered ? 1 : 0;
    } else {
      result_.coverage.unread.emplace_back(Unread{resource.qualified_name(), failure});
    }
    show_progress();
  }

  void consider(const kube::Resource& resource, kube::Object object) {
    if (++result_.coverage.objects % 1000 == 0) {
      show_progress();
    }
    Dependent dependent{.place = {&resource, object.ns, object.name}};
    const std::size_t claims_before = claims_.size();
    if (wanted_ == Wanted::filled_objects) {
      dependent.suspicious = policy::FilledRecord::own(object).has_value();
    } else {
      HopefulFacts facts(catalog_, claims_, dependents_.size());
      const auto inspection =
          policy::inspect(job_.policy, policy::as_stored(resource, std::move(object)), facts);
      dependent.suspicious = facts.suspicious || !inspection.verdict.findings.empty();
    }
    if (dependent.suspicious || claims_.size() > claims_before) {
      dependents_.push_back(std::move(dependent));
    }
  }

  void show_progress() const {
    const Coverage& seen = result_.coverage;
    job_.progress(fmt::format("Reading: {} of {} kinds, {} objects", seen.kinds, result_.resources.size(),
                              seen.objects));
  }

  const Job& job_;
  Wanted wanted_;
  cluster::Index& index_;
  Scan& result_;
  const kube::Catalog catalog_;
  std::deque<Dependent> dependents_;
  std::deque<Claim> claims_;
};

}  // namespace

Task<> scan(const Job& job, Wanted wanted, cluster::Index& index, Scan& result) {
  Scanner scanner(job, wanted, index, result);
  co_await scanner.run();
}

}  // namespace ownerguard::audit
