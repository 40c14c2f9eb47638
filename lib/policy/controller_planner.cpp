#include "policy/controller_planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "kube/names.hpp"
#include "policy/annotations.hpp"
#include "policy/declaration.hpp"
#include "policy/ledger.hpp"
#include "policy/validation.hpp"
#include "policy/wanted_controller.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy {
namespace {

using kube::OwnerReference;
using kube::OwnerReferences;
using Right = kube::Permission::State;
using Type = Declaration::Type;

/// Whether both have one kind and name, whatever their uids.
bool same_name(const OwnerReference& reference, const OwnerReference& live) {
  return reference.name == live.name &&
         kube::names_kind(reference, kube::split_api_version(live.api_version).group, live.kind);
}

bool only_drops(const OwnerReference& entry, OwnerReferences before, const OwnerReferences& after) {
  std::erase(before, entry);
  return before == after;
}

bool only_unflags(const OwnerReference& entry, const OwnerReferences& before, OwnerReferences after) {
  const auto unflagged = std::ranges::find(after, entry.uid, &OwnerReference::uid);
  if (unflagged == after.end() || unflagged->is_controller()) {
    return false;
  }
  unflagged->controller = true;
  return before == after;
}

class ControllerPlanner {
 public:
  ControllerPlanner(const Policy& policy, const Write& write, Facts& facts, Plan& plan)
      : policy_(policy),
        write_(write),
        facts_(facts),
        plan_(plan),
        stored_(stored_references(write)),
        declaration_(find_declaration(policy, write, write.object, plan.after.references)) {}

  void run() {
    if (declaration_.type == Type::none) {
      warn_if_copied();
    } else if (declaration_.type == Type::promoted) {
      promote();
    } else if (declaration_.type == Type::malformed) {
      give_up(declaration_.complaint);
    } else {
      fill();
    }
    if (write_.old && plan_.undecided.empty() && plan_.after.references != stored_) {
      restore_if_needed(*write_.old);
    }
  }

 private:
  void warn(std::string_view text) { plan_.warnings.push_back(fmt::format("controller: {}", text)); }

  void warn_if_copied() {
    if (declaration_.copied) {
      warn(
          fmt::format("our annotations were copied from another object and have no effect here. Remove {} to "
                      "act on them.",
                      filled_annotation));
    }
  }

  /// With no obstacle, the object came without its controller and this plan attaches it.
  void note_shortfall(const std::string& obstacle = {}) {
    plan_.shortfall = {
        fmt::format("{} ({})", wanted_.empty() ? "the declared one" : wanted_, declaration_.origin()),
        obstacle};
  }

  void give_up(const std::string& obstacle) {
    note_shortfall(obstacle);
    warn(fmt::format("{} was not applied: {}.", declaration_.origin(), obstacle));
  }

  void promote() {
    OwnerReferences references = plan_.after.references;
    if (references.front().is_controller()) {
      return;
    }
    wanted_ = describe(references.front());
    references.front().controller = true;
    commit(std::move(references));
  }

  void fill() {
    if (declaration_.type == Type::named) {
      wanted_ = kube::describe(declaration_.kind, declaration_.name);
    }
    const WantedController wanted = find_wanted_controller(declaration_, write_, facts_);
    if (!wanted.undecided.empty()) {
      plan_.undecided = wanted.undecided;
      return;
    }
    if (!wanted.owner) {
      if (!wanted.obstacle.empty()) {
        give_up(wanted.obstacle);
      }
      remember_hand_over();
      return;
    }
    wanted_ = describe(*wanted.owner);
    if (!attach(*wanted.owner, wanted.deletion)) {
      remember_hand_over();
    }
  }

  /// Returns false if something stands in the way for now.
  bool attach(const OwnerReference& owner, kube::Deletion deletion) {
    const bool in_place = std::ranges::any_of(plan_.after.references, [&](const OwnerReference& reference) {
      return reference.uid == owner.uid && reference.is_controller();
    });
    OwnerReferences displaced;
    if (in_place && ledger_.find(owner.uid) == nullptr) {
      if (!ledger_.written()) {
        return true;
      }
      displaced = {*find_controller(plan_.after.references)};  // The record names an earlier controller.
    }
    if (!in_place && is_backup()) {
      return true;  // The original's record has to stay, or the next write would adopt it.
    }
    if (!in_place && !may_attach(owner, deletion)) {
      return false;
    }
    OwnerReferences references = plan_.after.references;
    if (!in_place || references != stored_) {
      const auto vacancy = drop_rivals(owner, references, displaced);
      if (!vacancy) {
        return false;
      }
      if (!in_place) {
        seat(owner, *vacancy, references, displaced);
      }
    }
    const bool dropped =
        find_uid(plan_.before.references, owner.uid) == nullptr && find_uid(stored_, owner.uid) != nullptr;
    if (!commit(std::move(references))) {
      return false;
    }
    if (dropped) {
      warn_put_back(owner);
    }
    record(owner, std::move(displaced));
    return true;
  }

  /// A renamed copy of a filled object keeps the labels and marks that made a rule match the original.
  bool is_backup() {
    const auto foreign = FilledRecord::on(write_.object);
    if (!foreign || foreign->uid.empty() || ledger_.written() || ledger_.stored() ||
        foreign->name == write_.object.name || declaration_.rule == nullptr) {
      return false;
    }
    const ControllerRule& rule = *declaration_.rule;
    const bool chosen_by_name =
        rule.owner_name.uses_object_name() || std::ranges::count(rule.match.names, write_.object.name) > 0;
    const bool copy_of_source = foreign->ns == declaration_.source_ns && foreign->name == declaration_.name;
    if (chosen_by_name || copy_of_source) {
      return false;
    }
    const std::string original = text::quote(foreign->name + foreign->generate_name);
    warn(fmt::format("{} was not applied to this copy of {}. Remove the annotation {} to have it adopted.",
                     declaration_.origin(), original, filled_annotation));
    if (find_controller(plan_.after.references) != nullptr) {
      note_shortfall(fmt::format("it is a copy of {}; remove its controller and the annotation {}", original,
                                 filled_annotation));
    }
    return true;
  }

  /// A terminating owner gains no dependents, and one that is releasing or deleting them gets none back.
  bool may_attach(const OwnerReference& owner, kube::Deletion deletion) {
    const OwnerReference* stored = find_uid(stored_, owner.uid);
    const bool was_controller = stored != nullptr && stored->is_controller();
    if (deletion == kube::Deletion::none || (deletion == kube::Deletion::pending && was_controller)) {
      return true;
    }
    warn(fmt::format("{} was not applied: {} is being deleted.", declaration_.origin(), wanted_));
    return false;
  }

  /// Drops what a copy carried over and any other controller. Returns where the wanted one should go, or
  /// nothing if another controller has to stay.
  std::optional<std::size_t> drop_rivals(const OwnerReference& owner, OwnerReferences& references,
                                         OwnerReferences& displaced) {
    OwnerReferences kept;
    std::optional<std::size_t> vacancy;
    for (OwnerReference& reference : references) {
      if (reference.uid == owner.uid) {
        kept.push_back(std::move(reference));
        continue;
      }
      OwnerFact fact = facts_.owner(reference, write_.object.ns);
      if (fact.state == OwnerFact::State::found && same_name(reference, owner)) {
        fact.state = OwnerFact::State::absent;  // The index has not yet seen the owner recreated.
      }
      if (fact.state == OwnerFact::State::unknown) {
        plan_.postpone_for(reference, fact.reason);
      } else if (!reference.is_controller()) {
        if (fact.state != OwnerFact::State::elsewhere) {
          kept.push_back(std::move(reference));
        }
      } else if (fact.dangles()) {
        vacancy = kept.size();
      } else if (const OwnerReference* plain = ledger_.before_we_flagged(reference)) {
        reference.controller = plain->controller;
        kept.push_back(std::move(reference));
      } else if (may_replace(reference)) {
        vacancy = kept.size();
        displaced.push_back(std::move(reference));
      } else {
        give_up(fmt::format("{} is already the controller; remove it first, or use a rule with replace: true",
                            describe(reference)));
        return std::nullopt;
      }
    }
    if (!plan_.undecided.empty()) {
      return std::nullopt;
    }
    references = std::move(kept);
    return vacancy.value_or(references.size());
  }

  /// Makes `owner` the controller. An entry that the write dropped returns as and where it was, so that a
  /// repeated write changes nothing.
  void seat(const OwnerReference& owner, std::size_t vacancy, OwnerReferences& references,
            OwnerReferences& displaced) {
    auto entry = std::ranges::find(references, owner.uid, &OwnerReference::uid);
    if (entry != references.end()) {
      displaced.push_back(*entry);
    } else if (const OwnerReference* stored = find_uid(stored_, owner.uid)) {
      entry = references.insert(
          references.begin() + std::min(stored - stored_.data(), std::ssize(references)), *stored);
      displaced.push_back(*stored);
    } else {
      entry = references.insert(references.begin() + static_cast<std::ptrdiff_t>(vacancy), owner);
    }
    entry->controller = true;
    if (entry->identity() != owner.identity() &&
        facts_.owner(*entry, write_.object.ns).state != OwnerFact::State::found) {
      std::tie(entry->api_version, entry->kind, entry->name) =
          std::tie(owner.api_version, owner.kind, owner.name);
      // The corrected entry is a new reference, which a twin would turn into a duplicate.
      std::erase_if(references, [&](const OwnerReference& twin) {
        return twin.uid == owner.uid && !twin.is_controller();
      });
    }
  }

  /// An owner is a way to delete an object, so only those who may delete it get their references changed.
  bool commit(OwnerReferences references) {
    if (references == plan_.after.references) {
      return true;
    }
    const Right right = write_.old && references != stored_ ? right_to_delete() : Right::granted;
    if (right == Right::refused) {
      give_up("changing an object's owners takes the right to delete it");
    }
    if (right != Right::granted) {
      return false;
    }
    plan_.after.references = std::move(references);
    note_shortfall();
    return true;
  }

  /// Where ownership is enforced, a writer who may not delete the object may not change its references
  /// either. So what we did to them has to stay, whatever is declared now, or that writer would be locked
  /// out.
  void restore_if_needed(const kube::Object& old) {
    const OwnerReference* ours = undone_by_write(old);
    if (ours == nullptr || opts_out(write_.object) || right_to_delete() != Right::refused) {
      return;
    }
    const OwnerFact owner = facts_.owner(*ours, write_.object.ns);
    if (owner.state == OwnerFact::State::unknown) {
      plan_.postpone_for(*ours, owner.reason);
    } else if (owner.state == OwnerFact::State::found && owner.deletion <= kube::Deletion::pending) {
      plan_.after.references = stored_;
      warn_put_back(*ours);
      if (ledger_.stored()) {
        record(*ours, {});
      }
    }
  }

  /// The stored entry that we added or flagged, if to undo that is all that the write does to the references.
  const OwnerReference* undone_by_write(const kube::Object& old) {
    const OwnerReferences& written = plan_.after.references;
    const auto& record = ledger_.stored();
    const OwnerReference* ours = record ? find_uid(stored_, record->uid) : find_controller(stored_);
    if (ours == nullptr) {
      return nullptr;
    }
    if (record) {
      return only_drops(*ours, stored_, written) || only_unflags(*ours, stored_, written) ? ours : nullptr;
    }
    const bool promoted = only_unflags(*ours, stored_, written) &&
                          find_declaration(policy_, write_, old, stored_).type == Type::promoted;
    return promoted ? ours : nullptr;
  }

  void warn_put_back(const OwnerReference& owner) {
    warn(
        fmt::format("this write dropped the {} {}, so it was put back. To do without one, set the "
                    "annotation {}: none.",
                    owner.is_controller() ? "controller" : "owner", describe(owner), controller_annotation));
  }

  Right right_to_delete() {
    const auto permission =
        facts_.may({"delete", write_.group, write_.plural, write_.object.ns, write_.object.name});
    if (permission.state == Right::unknown) {
      plan_.undecided = "your right to delete this object could not be checked: " + permission.reason;
    }
    return permission.state;
  }

  bool is_managed(const OwnerReference& controller) {
    if (ledger_.find(controller.uid) != nullptr) {
      return true;
    }
    if (!write_.old) {
      return false;
    }
    const auto named =
        declares(find_declaration(policy_, write_, *write_.old, stored_), controller, write_, facts_);
    if (!named) {
      plan_.undecided = "the object's previous declaration could not be looked up";
    }
    return named.value_or(false);
  }

  bool may_replace(const OwnerReference& controller) {
    return (declaration_.rule != nullptr && declaration_.rule->replace) || is_managed(controller);
  }

  /// After this write the old declaration is gone, so only the record can let a later one complete the move.
  void remember_hand_over() {
    const OwnerReference* controller = find_controller(plan_.after.references);
    if (controller == nullptr || !plan_.undecided.empty()) {
      return;
    }
    const bool still_declared = declares(declaration_, *controller, write_, facts_).value_or(false);
    if (still_declared) {
      plan_.shortfall.reset();
    }
    if (ledger_.find(controller->uid) != nullptr || (!still_declared && is_managed(*controller))) {
      record(*controller, {*controller});
    }
  }

  void record(const OwnerReference& controller, OwnerReferences displaced) {
    ledger_.record(controller, std::move(displaced), declaration_.copied, plan_);
  }

  const Policy& policy_;
  const Write& write_;
  Facts& facts_;
  Plan& plan_;
  const OwnerReferences& stored_;
  const Declaration declaration_;
  const Ledger ledger_{write_};
  std::string wanted_;  ///< The wanted controller, in words.
};

}  // namespace

void plan_controller(const Policy& policy, const Write& write, Facts& facts, Plan& plan) {
  ControllerPlanner(policy, write, facts, plan).run();
}

}  // namespace ownerguard::policy
