#include "scan/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "engine/resolver.hpp"
#include "policy/audit.hpp"
#include "policy/controller/undo.hpp"
#include "text/words.hpp"

namespace ownerguard::scan {
namespace {

using async::Task;

/// An owner that has to exist for a dependent to be sound.
struct AssumedOwner {
  index::OwnerKey key;
  const kube::Resource* resource;
  std::size_t dependent;
};

/// Assumes that every owner exists, and notes each assumption. Any other question needs a live read.
class OptimisticFacts final : public policy::Facts {
 public:
  OptimisticFacts(const kube::Catalog& catalog, std::deque<AssumedOwner>& assumed, std::size_t dependent)
      : catalog_(catalog), assumed_(assumed), dependent_(dependent) {}

  bool needs_live_read = false;

  policy::OwnerStatus owner(const kube::OwnerReference& reference, std::string_view dependent_ns) override {
    const kube::Resource* resource = engine::indexable_resource(catalog_, reference, dependent_ns);
    if (resource == nullptr) {
      needs_live_read = true;
      return policy::OwnerFound{};
    }
    // The policy asks about a reference several times, and usually about the same one in a row.
    const index::OwnerKey key(reference.uid, reference.name);
    const AssumedOwner* last = assumed_.empty() ? nullptr : &assumed_.back();
    if (last == nullptr || last->dependent != dependent_ || last->resource != resource || last->key != key) {
      assumed_.push_back({key, resource, dependent_});
    }
    return policy::OwnerFound{};
  }

  policy::OwnerStatus locate(const kube::OwnerReference& reference, std::string_view dependent_ns) override {
    return owner(reference, dependent_ns);
  }

  policy::KindLookup kind(std::string_view spelling) override {
    const auto candidates = catalog_.resolve(spelling);
    return candidates.size() == 1 ? *candidates.front() : unanswered<policy::KindLookup>();
  }

  kube::Lookup object(const kube::Resource& /*resource*/, std::string_view /*ns*/,
                      std::string_view /*name*/) override {
    return unanswered<kube::Lookup>();
  }

  kube::Permission may(const kube::Access& /*access*/) override { return unanswered<kube::Permission>(); }
  kube::OwnerPermissions owner_permissions() override { return unanswered<kube::OwnerPermissions>(); }

 private:
  template <class Answer>
  Answer unanswered() {
    needs_live_read = true;
    return {};
  }

  const kube::Catalog& catalog_;
  std::deque<AssumedOwner>& assumed_;
  std::size_t dependent_;
};

bool holds_objects_of_its_own(const kube::Resource& resource) {
  // events.events.k8s.io are the core Events under another name. ComponentStatuses are not stored, and to
  // list them makes the API server run probes.
  const std::string name = resource.qualified_name();
  return resource.listable && name != "events.events.k8s.io" && name != "componentstatuses";
}

bool is_glob(const std::string& word) {
  return word.find('*') != std::string::npos;
}

class Scanner {
 public:
  Scanner(const Job& job, Wanted wanted, index::Index& index, ScanResult& result, Coverage& coverage)
      : job_(job),
        wanted_(wanted),
        index_(index),
        result_(result),
        coverage_(coverage),
        catalog_(job.source.catalog()) {}

  Task<> run() {
    constexpr std::size_t side_by_side = 8;
    choose_resources();
    const std::function<Task<>(std::size_t)> read = [this](std::size_t position) {
      return read_kind(result_.resources[position]);
    };
    co_await async::for_each_index(result_.resources.size(), side_by_side, read);
    for (const AssumedOwner& owner : assumed_) {
      const index::Index::Kind kind = index_.of(*owner.resource);
      // A kind outside the scan's scope is listed now.
      while (kind->state() == index::SyncState::filling) {
        co_await kind->wait_for_change(owner.key.uid, async::Time::max());
      }
      Dependent& dependent = dependents_[owner.dependent];
      dependent.is_candidate |= !kind->table().find(owner.key, owner.resource->scope_for(dependent.place.ns));
    }
    for (Dependent& dependent : dependents_) {
      if (dependent.is_candidate) {
        result_.candidates.push_back(std::move(dependent.place));
      }
    }
    std::ranges::sort(coverage_.unread, {}, &Unread::resource);
  }

 private:
  struct Dependent {
    Candidate place;
    bool is_candidate = false;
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
        coverage_.unread.push_back({word, job_.ns.empty()
                                              ? "it names no resource that can be listed"
                                              : "it names no resource that can be listed in a namespace"});
      }
    }
    for (const std::string& api_version : catalog_.stale()) {
      // What it serves is not known, so any glob may cover it.
      if (job_.resources.empty() || std::ranges::any_of(job_.resources, is_glob)) {
        coverage_.unread.push_back({api_version, "its server is not answering"});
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
    const index::Index::Kind kind = index_.reset(resource);
    bool covered = job_.source.knows_every_kind();  // A snapshot says nothing of the kinds that it lacks.
    const codec::VisitObject visit = [&](kube::Object& object) {
      covered = true;
      kind->put(object);
      consider(resource, std::move(object));
    };
    const api::Result<> listed = co_await job_.source.list(resource, job_.ns, visit);
    kind->end_list(listed);
    if (listed) {
      coverage_.kinds += covered ? 1 : 0;
    } else {
      coverage_.unread.emplace_back(Unread{resource.qualified_name(), listed.error().explanation()});
    }
    show_progress();
  }

  void consider(const kube::Resource& resource, kube::Object object) {
    if (++coverage_.objects % 1000 == 0) {
      show_progress();
    }
    Dependent dependent{.place = {&resource, object.ns, object.name}};
    const std::size_t assumed_before = assumed_.size();
    if (wanted_ == Wanted::filled_objects) {
      dependent.is_candidate = policy::has_work_to_undo(object);
    } else {
      OptimisticFacts facts(catalog_, assumed_, dependents_.size());
      const auto audited = policy::audit(job_.policy, policy::as_stored(resource, std::move(object)), facts);
      dependent.is_candidate = facts.needs_live_read || !audited.verdict.findings.empty();
    }
    if (dependent.is_candidate || assumed_.size() > assumed_before) {
      dependents_.push_back(std::move(dependent));
    }
  }

  void show_progress() const {
    job_.progress(fmt::format("Reading: {} of {} kinds, {} objects", coverage_.kinds,
                              result_.resources.size(), coverage_.objects));
  }

  const Job& job_;
  Wanted wanted_;
  index::Index& index_;
  ScanResult& result_;
  Coverage& coverage_;
  const kube::Catalog catalog_;
  std::deque<Dependent> dependents_;
  std::deque<AssumedOwner> assumed_;
};

}  // namespace

Task<> scan(const Job& job, Wanted wanted, index::Index& index, ScanResult& result, Coverage& coverage) {
  Scanner scanner(job, wanted, index, result, coverage);
  co_await scanner.run();
}

}  // namespace ownerguard::scan
