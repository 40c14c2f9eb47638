#include "policy/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "policy/rules/contested_object.hpp"
#include "policy/rules/phrases.hpp"
#include "policy/rules/reference_rules.hpp"
#include "policy/survey.hpp"

namespace ownerguard::policy {
namespace {

struct ReferenceRule {
  Rule rule;
  std::optional<Explanation> (*check)(Survey&, std::size_t);
};

constexpr std::array<ReferenceRule, 6> reference_rules{{
    {Rule::cross_namespace_owner, rules::cross_namespace_owner},
    {Rule::namespaced_owner, rules::namespaced_owner},
    {Rule::missing_owner, rules::missing_owner},
    {Rule::self_owner, rules::self_owner},
    {Rule::unresolvable_owner, rules::unresolvable_owner},
    {Rule::duplicate_owner, rules::duplicate_owner},
}};

bool refuses(Action action) {
  return action == Action::deny || action == Action::strip;
}

/// If no answer could have refused the write, a failed lookup must not refuse it either.
bool lookups_can_refuse(const Actions& actions) {
  return std::ranges::any_of(std::array{Rule::cross_namespace_owner, Rule::namespaced_owner,
                                        Rule::missing_owner, Rule::unresolvable_owner},
                             [&](Rule rule) { return refuses(actions.of(rule)); });
}

void note_if_unchecked(const Actions& actions, Survey& survey, std::size_t position, Verdict& verdict) {
  const OwnerFact& owner = survey.fact(position);
  const bool passing = owner.state == OwnerFact::State::unknown;
  if (!passing && owner.state != OwnerFact::State::unreadable) {
    return;
  }
  std::string note =
      fmt::format("{}, which could not be checked: {}", rules::entry_names(survey, position), owner.reason);
  if (passing && lookups_can_refuse(actions)) {
    verdict.undecided = std::move(note);
  } else {
    verdict.notes.push_back(unchecked_note(note));
  }
}

/// A missing owner is denied only on proof that no other owner keeps the object.
void soften_if_kept(Survey& survey, std::size_t position, Finding& finding, Verdict& verdict) {
  const Fate fate = survey.fate(position);
  if (fate == Fate::unknown) {
    verdict.undecided = "another owner could not be checked: " + survey.first_failure();
  }
  if (fate != Fate::deleted && fate != Fate::leaked) {
    finding.action = Action::warn;
  }
}

}  // namespace

const kube::OwnerReferences& stored_references(const Write& write) {
  static const kube::OwnerReferences none;
  return write.old ? write.old->owners : none;
}

Verdict find_faults(const Actions& actions, const kube::Object& object,
                    const kube::OwnerReferences& references, const kube::OwnerReferences& accepted,
                    Facts& facts) {
  Verdict verdict;
  if (references == accepted) {
    return verdict;
  }
  Survey survey(object, references, accepted, facts);
  for (std::size_t position = 0; position < references.size(); ++position) {
    if (!survey.is_new(position)) {
      continue;
    }
    note_if_unchecked(actions, survey, position, verdict);
    for (const auto& [rule, check] : reference_rules) {
      const Action action = actions.of(rule);
      auto explanation = action == Action::ignore ? std::nullopt : check(survey, position);
      if (!explanation) {
        continue;
      }
      Finding finding{rule, action, position, std::move(*explanation)};
      if (rule == Rule::missing_owner && action == Action::deny) {
        soften_if_kept(survey, position, finding, verdict);
      }
      verdict.findings.push_back(std::move(finding));
    }
  }
  return verdict;
}

Verdict validate(const Policy& policy, const Write& write, Facts& facts) {
  if (write.terminating()) {
    return {};
  }
  Actions actions = policy.actions_for(write);
  for (const auto& [rule, check] : reference_rules) {
    if (actions.of(rule) == Action::strip) {
      actions.set(rule, Action::deny);  // It got past the mutating hook.
    }
  }
  Verdict verdict = find_faults(actions, write.object, write.object.owners, stored_references(write), facts);
  if (const Action action = actions.of(Rule::contested_object); action != Action::ignore) {
    if (auto explanation = rules::second_claim(write)) {
      verdict.findings.push_back({Rule::contested_object, action, std::nullopt, std::move(*explanation)});
    }
  }
  if (verdict.denied()) {
    verdict.undecided.clear();
  }
  return verdict;
}

}  // namespace ownerguard::policy
