#include <gtest/gtest.h>

#include "policy/audit.hpp"
#include "policy/repair.hpp"
#include "policy/rules/rules.hpp"
#include "unit/checks.hpp"
#include "unit/policies.hpp"

namespace ownerguard::test {
namespace {

using policy::Plan;
using policy::Write;

Write stored(std::string_view owners, kube::StringMap annotations = {}) {
  return update(owners, owners, std::move(annotations));
}

Write terminating(Write write) {
  write.object.deletion = write.old->deletion = kube::Deletion::pending;
  return write;
}

class Stored : public testing::Test {
 protected:
  policy::AuditResult audit(const Write& write) { return policy::audit(policy, write, world); }
  policy::RepairPlan outcome(const Write& write, const policy::RepairOptions& options = {}) {
    return plan_repair(policy, write, options, world);
  }

  /// These throw if there is no plan, or no refusal.
  Plan repair(const Write& write, const policy::RepairOptions& options = {}) {
    return std::get<Plan>(outcome(write, options));
  }
  Plan undo(const Write& write) { return repair(write, {.undo = true}); }
  std::string refusal(const Write& write, const policy::RepairOptions& options = {}) {
    return std::get<policy::Unsafe>(outcome(write, options)).reason;
  }

  policy::Policy policy;
  World world;
};

TEST_F(Stored, AuditJudgesEveryReference) {
  policy = policy_of("actions: {cross-namespace-owner: strip}");
  const std::vector<std::tuple<Write, std::string, bool>> cases{
      {stored("settings* tracker"), "", false},
      {stored("far gone"), "deny cross-namespace-owner[0], deny missing-owner[1]", true},
      {stored("gone x.io/v1:Gadget:g"), "warn missing-owner[0], warn unresolvable-owner[1]", false},
      {terminating(stored("far gone v1:Secret:copy!")), "deny self-owner[2]", false},
  };
  for (const auto& [write, outline, collector_will_act] : cases) {
    EXPECT_EQ(outline_of(audit(write).verdict.findings), outline);
    EXPECT_EQ(audit(write).collector_will_act, collector_will_act) << outline;
  }
}

TEST_F(Stored, AuditExplainsAMissingOrWrongController) {
  policy = rule("owner: ConfigMap/settings");
  const std::string missing =
      R"(warn missing-controller: this Secret has no controller, and should have ConfigMap "settings" (rule "r"). )";
  const std::map<std::string, Strings> cases{
      {"settings*", {}},
      {"", {missing + "Kubernetes would never collect it. Run ownerguard repair."}},
      {"other",
       {missing +
        "Kubernetes would treat it as unmanaged, and collect it with its last owner. Run ownerguard "
        "repair."}},
      {"other*",
       {R"(warn wrong-controller: the controller is ConfigMap "other", and should be ConfigMap "settings" (rule )"
        R"("r"). Kubernetes would collect this Secret with the wrong owner. It cannot be filled in: ConfigMap )"
        R"("other" is already the controller; remove it first, or use a rule with replace: true.)"}},
  };
  for (const auto& [owners, messages] : cases) {
    EXPECT_EQ(messages_of(audit(stored(owners)).verdict.findings), messages);
  }
}

TEST_F(Stored, AuditReportsACopyThatStillHasTheOriginalsController) {
  policy = rule("owner: ConfigMap/settings");
  const kube::StringMap copied{{filled_key, foreign_record_of("other", "here", "original")}};
  EXPECT_EQ(outline_of(audit(stored("other*", copied)).verdict.findings), "warn wrong-controller");
  EXPECT_EQ(outline_of(audit(stored("", copied)).verdict.findings), "");
}

TEST_F(Stored, RepairMendsWhatIsProvablyBad) {
  const std::vector<std::array<std::string, 3>> cases{
      {"settings* other", "settings* other", ""},
      {"far settings gone", "settings", R"(remove owner ConfigMap "far", remove owner ConfigMap "gone")"},
      {"v1:Secret:copy settings", "settings", R"(remove owner Secret "copy")"},
      {"settings settings*", "settings*", R"(remove owner ConfigMap "settings")"},
      {"wrong@settings settings", "settings", R"(remove owner ConfigMap "wrong")"},
      {"core/v1:ConfigMap:settings!", "settings!",
       R"(correct the reference to ConfigMap "settings" in "v1")"},
      {"core/v1:ConfigMap:settings@old", "core/v1:ConfigMap:settings@old", ""},
      {"core/v1:ConfigMap:leaving", "core/v1:ConfigMap:leaving", ""},
      {"x.io/v1:Gadget:g hidden", "x.io/v1:Gadget:g hidden", ""},
  };
  for (const auto& [before, after, summary] : cases) {
    const Plan plan = repair(stored(before));
    EXPECT_EQ(notation_of(plan.after.references), after);
    EXPECT_EQ(plan.summary(), summary);
  }
}

TEST_F(Stored, RepairNeverLeavesAnObjectToBeCollected) {
  for (const Write& write :
       {stored("v1:Secret:copy leaving"), stored("v1:Secret:copy held"), stored("v1:Secret:copy grandchild"),
        stored("", wants("ConfigMap/obscure")), stored("v1:Secret:copy hidden"),
        at_cluster_scope(stored("settings example.com/v1:Tracker:hidden"))}) {
    EXPECT_EQ(refusal(write),
              "The object was left as it is: after the change, no owner would provably keep it.");
  }
  EXPECT_FALSE(repair(stored("", wants("ConfigMap/forsaken"))).changes());
  EXPECT_TRUE(outcome(stored("far slow")).is<kube::Unavailable>());
  EXPECT_FALSE(repair(terminating(stored("far"))).changes());
}

TEST_F(Stored, RepairLeavesWhatTheCollectorIsDueToDeleteUnlessAskedToRescueIt) {
  const std::string due =
      "The object was left as it is: the garbage collector is due to delete it. To keep it, add --rescue.";
  const Write filled = stored("gone*", wants("ConfigMap/gone", record_of("gone")));
  for (const Write& write :
       {stored("gone"), stored("far"), stored("forsaken", wants("ConfigMap/settings")), filled}) {
    EXPECT_EQ(refusal(write), due) << notation_of(write.object.owners);
    EXPECT_TRUE(repair(write, {.rescue = true}).changes());
  }
  EXPECT_EQ(refusal(filled, {.undo = true}), due);
}

TEST_F(Stored, AnOwnerThatIsNoLongerDeclaredIsReportedAndReleased) {
  policy = policy_of("{}");
  for (const policy::Origin& origin : {by_annotation, by_rule, policy::Origin()}) {
    for (const std::string owner : {"settings", "leaving"}) {
      const Write write = stored(owner + "*", {{filled_key, record_of(owner, "", origin)}});
      EXPECT_EQ(outline_of(audit(write).verdict.findings), "warn wrong-controller");
      EXPECT_EQ(repair(write).after, policy::Ownership());
    }
  }
}

TEST_F(Stored, WithoutAPolicyFileWhatARuleFilledIsLeftAlone) {
  const std::string record = record_of("settings", "", by_rule);
  for (const kube::StringMap& annotations :
       {kube::StringMap{{filled_key, record}}, wants("ConfigMap/other", record)}) {
    EXPECT_EQ(outline_of(audit(stored("settings*", annotations)).verdict.findings), "");
    EXPECT_FALSE(repair(stored("settings*", annotations)).changes());
  }
}

TEST_F(Stored, UndoLeavesCopiedAnnotationsWithoutEffect) {
  const policy::Record record{
      .uid = "uid-settings", .ns = "here", .name = "copy", .origin = by_rule, .copied = true};
  const policy::Ownership undone =
      undo(stored("settings*", wants("ConfigMap/other", record.to_string()))).after;
  const Write write = stored(notation_of(undone.references), wants("ConfigMap/other", undone.filled.value()));
  EXPECT_EQ(notation_of(repair(write).after.references), "");
  EXPECT_FALSE(undo(write).changes());
}

TEST_F(Stored, WhatARuleFilledForSomeWritersIsStillDeclared) {
  policy = policy_of("controllers: [{name: r, match: {users: [bob]}, owner: ConfigMap/settings}]");
  for (const policy::Origin& origin : {by_rule, policy::Origin()}) {
    const Write write = stored("settings*", {{filled_key, record_of("settings", "", origin)}});
    EXPECT_EQ(outline_of(audit(write).verdict.findings), "");
    EXPECT_FALSE(repair(write).changes());
  }
}

TEST_F(Stored, AnEventHasNoFindings) {
  Write event = stored("gone far");
  event.plural = "events";
  EXPECT_EQ(outline_of(audit(event).verdict.findings), "");
  EXPECT_FALSE(repair(event, {.rescue = true}).changes());
}

TEST_F(Stored, RepairFillsOnlyWhatItIsAskedTo) {
  EXPECT_FALSE(repair(stored("", wants("ConfigMap/settings")), {.rules_only = true}).changes());
  policy = rule("owner: ConfigMap/settings");
  EXPECT_EQ(repair(stored("other"), {.rules_only = true}).summary(),
            R"(add controller ConfigMap "settings")");
  EXPECT_EQ(repair(stored("settings")).summary(), R"(make ConfigMap "settings" the controller)");

  policy.actions[&policy::rules::missing_controller] = policy::Action::ignore;
  policy.actions[&policy::rules::missing_owner] = policy::Action::ignore;
  EXPECT_FALSE(repair(stored("other gone")).changes());
  EXPECT_EQ(outline_of(audit(stored("other gone")).verdict.findings), "");
}

TEST_F(Stored, UndoReversesARepair) {
  policy = rule("owner: ConfigMap/settings, replace: true");
  for (const char* owners : {"", "other third", "other settings~! third", "other*! third"}) {
    SCOPED_TRACE(owners);
    const policy::Ownership repaired = repair(stored(owners)).after;
    const Write write = stored(notation_of(repaired.references), {{filled_key, repaired.filled.value()}});
    EXPECT_FALSE(repair(write).changes());
    EXPECT_EQ(undo(write).after, (policy::Ownership{references(owners), std::nullopt}));
  }
}

TEST_F(Stored, UndoBringsBackOnlyLivingOwners) {
  for (const char* displaced : {"gone*", "leaving*", "hidden*", "third*"}) {
    const Plan plan = undo(stored("settings* third", {{filled_key, record_of("settings", displaced)}}));
    EXPECT_EQ(notation_of(plan.after.references), "third") << displaced;
  }
  EXPECT_EQ(undo(stored("other*", {{filled_key, record_of("settings")}})).summary(),
            "remove ownerguard.dev/filled");
}

TEST_F(Stored, UndoDoesNotTrustWhatARecordWithoutAnOriginSaysWasDisplaced) {
  EXPECT_EQ(undo(stored("settings*", {{filled_key, record_of("settings", "other*", {})}})).after,
            policy::Ownership());
}

TEST_F(Stored, UndoTakesFromACopyOnlyTheReferenceThatItCarried) {
  const std::string record = foreign_record_of("settings", "here", "original");
  EXPECT_EQ(undo(stored("settings* other", {{filled_key, record}})).after,
            (policy::Ownership{references("other"), record}));
}

TEST_F(Stored, UndoLeavesWhatIsNotOursOrNotSafe) {
  const kube::StringMap filled{{filled_key, record_of("settings")}};
  EXPECT_FALSE(undo(stored("settings*")).changes());
  EXPECT_FALSE(undo(terminating(stored("settings*", filled))).changes());
  for (const char* owners : {"settings* gone", "settings* held"}) {
    EXPECT_TRUE(outcome(stored(owners, filled), {.undo = true}).is<policy::Unsafe>()) << owners;
  }
  EXPECT_TRUE(outcome(stored("settings*", {{filled_key, record_of("settings", "slow*")}}), {.undo = true})
                  .is<kube::Unavailable>());
}

}  // namespace
}  // namespace ownerguard::test
