// Random writes from fixed seeds. Each patch is applied to the JSON, as the API server would apply it.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "admission/json_patch.hpp"
#include "codec/object.hpp"
#include "kube/reference_json.hpp"
#include "policy/mutation.hpp"
#include "policy/validation.hpp"
#include "unit/checks.hpp"
#include "unit/policies.hpp"

namespace ownerguard::test {
namespace {

using kube::OwnerReference;
using kube::OwnerReferences;
using nlohmann::json;
using policy::Write;

constexpr unsigned seeds = 5000;

const std::vector<policy::Policy>& policies() {
  static const std::vector all{
      policy::Policy(),
      rule("owner: 'ConfigMap/{annotation:owner}'"),
      rule("owner: 'ConfigMap/{annotation:owner}', replace: true"),
      rule("promote: ConfigMap"),
      rule("inherit: true"),
      policy_of("actions: {missing-owner: strip, cross-namespace-owner: strip}"),
      policy_of("actions: {self-owner: strip, unresolvable-owner: strip, duplicate-owner: strip}"),
  };
  return all;
}

/// Without the distributions of <random>, which differ between standard libraries.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }

  /// At most one is a controller, as in any list that the API server accepts.
  std::string owners() {
    const std::size_t count = below(5);
    const std::size_t controller = below(6);
    std::string notation;
    for (std::size_t position = 0; position < count; ++position) {
      notation += below(3) > 0
                      ? pick({"settings", "other", "third", "tracker", "held", "leaving", "releasing"})
                      : pick({"far", "gone", "settings@old", "wrong@settings", "v1:configmap:other",
                              "core/v1:ConfigMap:settings", "v1:Secret:copy", "hidden", "slow"});
      notation += position == controller ? "*" : pick({"", "", "~"});
      notation += pick({" ", " ", "! "});
    }
    return notation;
  }

  kube::StringMap annotations() {
    const Strings names{"settings", "settings", "other", "other", "gone", "held", "releasing", "slow"};
    const Strings sources{"there/source", "here/twin", "there/local", "there/unowned"};
    const kube::StringMap all{
        {controller_key, below(8) == 0 ? "none" : "ConfigMap/" + pick(names)},
        {copied_from_key, pick(sources)},
        {reflects_key, pick(sources)},
        {"owner", pick(names)},
        {filled_key, pick({record_of("settings"), record_of("other", "third*"), record_of("old"),
                           record_of("other", "other"), foreign_record_of("settings", "there", "copy"),
                           foreign_record_of("other", "here", "original")})},
    };
    kube::StringMap some;
    std::ranges::copy_if(all, std::inserter(some, some.end()), [&](const auto&) { return below(2) == 0; });
    return some;
  }

  Write write() {
    const std::string written = owners();
    if (below(3) == 0) {
      return create(written, annotations());
    }
    const std::string stored = below(2) == 0 ? written : owners();
    Write write = update(stored, written, annotations());
    if (below(2) == 0) {
      write.old->annotations = annotations();
    }
    if (below(2) == 0) {
      write.content.keys = {"data"};
    }
    if (below(4) == 0) {
      write.object.owners = write.old->owners;
      std::erase_if(write.object.owners, [](const OwnerReference& owner) { return owner.is_controller(); });
    }
    return write;
  }

 private:
  std::mt19937 engine_;
};

/// As the API server encodes it: an empty list or map is left out.
json document_of(const kube::Object& object) {
  json metadata{{"namespace", object.ns}, {"name", object.name}, {"uid", object.uid}};
  if (!object.owners.empty()) {
    metadata["ownerReferences"] = object.owners;
  }
  if (!object.annotations.empty()) {
    metadata["annotations"] = object.annotations;
  }
  return {{"apiVersion", object.api_version}, {"kind", object.kind}, {"metadata", metadata}};
}

/// The API server stores the write as it is when the mutating hook has no answer.
policy::Plan plan_or_no_change(const policy::Policy& policy, const Write& write, World& world) {
  const policy::Planned planned = plan_mutation(policy, write, world);
  return planned.is<policy::Plan>() ? *planned.as<policy::Plan>() : policy::Plan(write.object);
}

struct Trial {
  explicit Trial(unsigned seed) : dice(seed), policy(policies()[dice.below(policies().size())]) {
    for (const char* verb : {"get", "delete"}) {
      if (dice.below(6) == 0) {
        world.rights[verb] = kube::Forbidden{};
      }
    }
    if (dice.below(2) == 0) {
      world.enforcement = kube::OwnerPermissions::enforced;
    }
    patched = write = dice.write();
    plan = plan_or_no_change(policy, write, world);
    std::string text = document_of(write.object).patch(admission::to_json_patch(plan, write.object)).dump();
    patched.object = codec::decode_object(text);
  }

  Dice dice;
  const policy::Policy& policy;
  World world;
  Write write;
  Write patched;
  policy::Plan plan;
};

void for_each_trial(void (*check)(Trial&)) {
  unsigned changed = 0;
  for (unsigned seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Trial trial(seed);
    SCOPED_TRACE("stored [" + notation_of(trial.write.stored_references()) + "], written [" +
                 notation_of(trial.write.object.owners) + "], patched [" +
                 notation_of(trial.patched.object.owners) + "], " +
                 testing::PrintToString(trial.write.object.annotations));
    SCOPED_TRACE("stored with " +
                 testing::PrintToString(trial.write.old.value_or(kube::Object()).annotations) +
                 ", under policy " + std::to_string(&trial.policy - policies().data()) + ", record now " +
                 trial.plan.after.filled.value_or("none"));
    check(trial);
    changed += trial.plan.before.references != trial.plan.after.references ? 1 : 0;
  }
  EXPECT_TRUE(testing::Test::HasFailure() || changed > seeds / 5) << "too few patches to prove anything";
}

TEST(PlannerProperties, ThePatchCarriesOutThePlanAndNothingElse) {
  for_each_trial([](Trial& trial) {
    kube::Object expected = trial.write.object;
    trial.plan.apply_to(expected);
    EXPECT_EQ(document_of(trial.patched.object).dump(), document_of(expected).dump());
  });
}

TEST(PlannerProperties, ASecondPassGivesNoPatch) {
  for_each_trial([](Trial& trial) {
    const policy::Plan again = plan_or_no_change(trial.policy, trial.patched, trial.world);
    EXPECT_FALSE(again.changes()) << again.summary();
  });
}

TEST(PlannerProperties, AtMostOneControllerIsLeft) {
  for_each_trial([](Trial& trial) {
    EXPECT_LE(std::ranges::count_if(trial.patched.object.owners, &OwnerReference::is_controller), 1);
  });
}

bool is_controller_in(const OwnerReferences& owners, const OwnerReference& owner) {
  const OwnerReference* controller = find_controller(owners);
  return controller != nullptr && controller->uid == owner.uid;
}

bool is_recorded(const OwnerReference& owner, const Write& write) {
  const auto names_it = [&](const kube::Object& object) {
    return policy::Record::on(object).value_or(policy::Record()).uid == owner.uid;
  };
  return names_it(write.object) || (write.old && names_it(*write.old));
}

TEST(PlannerProperties, WhatWeAddIsRecorded) {
  for_each_trial([](Trial& trial) {
    for (const OwnerReference& owner : trial.patched.object.owners) {
      if (find_uid(trial.write.object.owners, owner.uid) == nullptr) {
        EXPECT_EQ(policy::Record::own(trial.patched.object).value_or(policy::Record()).uid, owner.uid);
      }
    }
  });
}

TEST(PlannerProperties, OptingOutLeavesNoEntryOfOurs) {
  for_each_trial([](Trial& trial) {
    const auto record = policy::Record::own(trial.write.object);
    const bool may_be_kept =
        trial.world.rights.contains("delete") && trial.world.enforcement == kube::OwnerPermissions::enforced;
    if (kube::lookup(trial.write.object.annotations, controller_key) == "none" && record &&
        record->added() == policy::Added::entry && !may_be_kept) {
      EXPECT_EQ(find_uid(trial.patched.object.owners, record->uid), nullptr);
    }
  });
}

TEST(PlannerProperties, UnrelatedReferencesKeepTheirOrder) {
  for_each_trial([](Trial& trial) {
    const OwnerReferences& written = trial.write.object.owners;
    const auto unrelated = [&](OwnerReferences owners) {
      std::erase_if(owners, [&](const OwnerReference& owner) {
        const bool put_back = find_uid(written, owner.uid) == nullptr &&
                              find_uid(trial.write.stored_references(), owner.uid) != nullptr;
        return put_back || is_controller_in(written, owner) ||
               is_controller_in(trial.patched.object.owners, owner) ||
               std::ranges::count(written, owner.uid, &OwnerReference::uid) > 1 ||
               is_recorded(owner, trial.write) || dangles(trial.world.owner(owner, "here")) ||
               std::ranges::any_of(trial.plan.removed, [&](const policy::Finding& stripped) {
                 return written.at(stripped.reference.value()) == owner;
               });
      });
      return notation_of(owners);
    };
    EXPECT_EQ(unrelated(trial.patched.object.owners), unrelated(written));
  });
}

bool is_the_writers(const policy::Finding& finding, const policy::Verdict& before, const Trial& trial) {
  const OwnerReferences& written = trial.write.object.owners;
  if (!finding.reference) {  // A second claim, which may be beside a controller that was put back.
    return std::ranges::any_of(written, [&](const OwnerReference& owner) {
      return find_uid(trial.write.stored_references(), owner.uid) == nullptr;
    });
  }
  const std::string& uid = trial.patched.object.owners.at(*finding.reference).uid;
  return std::ranges::any_of(before.findings, [&](const policy::Finding& earlier) {
    return earlier.reference && written.at(*earlier.reference).uid == uid;
  });
}

TEST(PlannerProperties, ValidationFindsNoFaultThatTheWriteDidNotBring) {
  for_each_trial([](Trial& trial) {
    const policy::Verdict before = validate(trial.policy, trial.write, trial.world);
    const policy::Verdict after = validate(trial.policy, trial.patched, trial.world);
    // A release can take away the owner beside which the writer's dangling reference was only a warning.
    const bool released = trial.plan.mismatch && trial.plan.mismatch->undeclared;
    EXPECT_TRUE(before.denied() || !after.denied() || released) << outline_of(after.findings);
    for (const policy::Finding& finding : after.findings) {
      EXPECT_TRUE(is_the_writers(finding, before, trial)) << finding.message();
    }
  });
}

TEST(PlannerProperties, NoWriteIsMadeToBreakOwnerPermissionEnforcement) {
  for_each_trial([](Trial& trial) {
    const Write& write = trial.write;
    if (write.old && write.object.owners == write.old->owners && trial.world.rights.contains("delete") &&
        trial.world.enforcement == kube::OwnerPermissions::enforced) {
      EXPECT_EQ(notation_of(trial.patched.object.owners), notation_of(write.old->owners));
    }
  });
}

}  // namespace
}  // namespace ownerguard::test
