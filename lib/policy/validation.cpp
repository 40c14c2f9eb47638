#include "policy/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "policy/controller/annotation_warnings.hpp"
#include "policy/rules/rules.hpp"
#include "policy/rules/wording.hpp"

namespace ownerguard::policy {
namespace {

using kube::OwnerReference;
using kube::OwnerReferences;

/// If no answer could have refused the write, a failed lookup must not refuse it either.
bool lookups_can_refuse(const Actions& actions) {
  const auto refuses = [&](const Rule* rule) {
    return actions.of(*rule) == Action::deny || actions.of(*rule) == Action::strip;
  };
  return std::ranges::any_of(std::array{&rules::cross_namespace_owner, &rules::namespaced_owner,
                                        &rules::missing_owner, &rules::unresolvable_owner},
                             refuses);
}

class ReferenceJudge {
 public:
  ReferenceJudge(const Policy& policy, const Actions& actions, const Write& write,
                 const OwnerReferences& references, const OwnerReferences& accepted, Facts& facts)
      : actions_(actions),
        annotations_count_(policy.honours_annotations(write)),
        references_(references),
        dependent_(write.object, references, facts) {
    for (const OwnerReference& reference : accepted) {
      accepted_.insert(reference.identity());
    }
  }

  Verdict run() {
    const auto best = best_position_by_uid();
    for (std::size_t position = 0; position < references_.size(); ++position) {
      if (is_new(position)) {
        judge({dependent_, position, best.empty() ? position : best.at(references_[position].uid),
               annotations_count_});
      }
    }
    return std::move(verdict_);
  }

 private:
  bool is_new(std::size_t position) const { return !accepted_.contains(references_[position].identity()); }

  /// Of several entries with one uid, the one to keep. Empty for a single reference, which is the usual case.
  std::unordered_map<std::string_view, std::size_t> best_position_by_uid() {
    const auto merit = [&](std::size_t position) {
      return std::tuple(!is_new(position), dependent_.owner(position).is<OwnerFound>(),
                        references_[position].is_controller());
    };
    std::unordered_map<std::string_view, std::size_t> best;
    for (std::size_t position = 0; references_.size() > 1 && position < references_.size(); ++position) {
      const auto [entry, is_first] = best.emplace(references_[position].uid, position);
      if (!is_first && merit(position) > merit(entry->second)) {
        entry->second = position;
      }
    }
    return best;
  }

  void judge(const JudgedEntry& entry) {
    if (entry.owner().is<OwnerMissing>() && place_matters(entry)) {
      dependent_.locate_owner(entry.position);
    }
    note_if_unchecked(entry);
    for (const Rule* rule : rules::all) {
      const auto* check = rule->check.as<EntryCheck>();
      if (check == nullptr || actions_.of(*rule) == Action::ignore) {
        continue;
      }
      if (auto explanation = (*check)(entry)) {
        const Action action =
            rule == &rules::missing_owner ? action_for_missing_owner(entry) : actions_.of(*rule);
        verdict_.findings.push_back({rule, action, entry.position, std::move(*explanation)});
      }
    }
  }

  /// To tell a missing owner from one in another namespace can mean waiting for a list of its whole kind.
  /// That is worth the wait only if the two would be treated differently.
  bool place_matters(const JudgedEntry& entry) {
    return entry.names_itself() ||
           action_for_missing_owner(entry) != actions_.of(rules::cross_namespace_owner);
  }

  /// A missing owner is denied only on proof that no other owner keeps the object.
  Action action_for_missing_owner(const JudgedEntry& entry) {
    const Action action = actions_.of(rules::missing_owner);
    if (action != Action::deny || entry.reference().uid.empty()) {
      return action;
    }
    const gc::Fate fate = entry.fate();
    if (fate == gc::Fate::unavailable && !verdict_.failure) {
      verdict_.failure = Unavailable{"another owner could not be checked: " + dependent_.failure()->reason};
    }
    return fate == gc::Fate::deleted || fate == gc::Fate::leaked ? Action::deny : Action::warn;
  }

  void note_if_unchecked(const JudgedEntry& entry) {
    const auto* unavailable = entry.owner().as<Unavailable>();
    const auto* unreadable = entry.owner().as<Unreadable>();
    if (unavailable == nullptr && unreadable == nullptr) {
      return;
    }
    std::string what = fmt::format("{}, which could not be checked: {}", rules::entry_names(entry),
                                   unavailable != nullptr ? unavailable->reason : unreadable->reason);
    if (unavailable != nullptr && lookups_can_refuse(actions_)) {
      verdict_.failure = Unavailable{std::move(what)};
    } else {
      verdict_.unchecked.push_back(unchecked_warning(what));
    }
  }

  Actions actions_;
  bool annotations_count_;
  const OwnerReferences& references_;
  std::set<decltype(OwnerReference().identity())> accepted_;
  gc::Dependent dependent_;
  Verdict verdict_;
};

}  // namespace

Verdict judge_references(const Policy& policy, const Actions& actions, const Write& write,
                         const OwnerReferences& references, const OwnerReferences& accepted, Facts& facts) {
  if (references == accepted || write.is_event()) {
    return {};
  }
  return ReferenceJudge(policy, actions, write, references, accepted, facts).run();
}

Verdict validate(const Policy& policy, const Write& write, Facts& facts) {
  if (write.terminating()) {
    return {};
  }
  const Actions actions = policy.actions_for(write).with_strip_as_deny();
  Verdict verdict =
      judge_references(policy, actions, write, write.object.owners, write.stored_references(), facts);
  for (const Rule* rule : rules::all) {
    const auto* check = rule->check.as<WriteCheck>();
    if (check == nullptr || actions.of(*rule) == Action::ignore) {
      continue;
    }
    if (auto explanation = (*check)(write)) {
      verdict.findings.push_back({rule, actions.of(*rule), std::nullopt, std::move(*explanation)});
    }
  }
  verdict.warnings = warn_of_ineffective_annotations(policy, write);
  if (verdict.denied()) {
    verdict.failure.reset();
  }
  return verdict;
}

}  // namespace ownerguard::policy
