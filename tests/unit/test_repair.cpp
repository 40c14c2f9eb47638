#include <gtest/gtest.h>

#include "policy/inspection.hpp"
#include "policy/repair.hpp"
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
  policy::Inspection audit(const Write& write) { return inspect(policy, write, world); }
  Plan repair(const Write& write, bool fill = true) { return plan_repair(policy, write, fill, world); }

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
  const kube::StringMap copied{{filled_key, record_of("other", "", "here", "original")}};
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
       {stored("v1:Secret:copy leaving"), stored("v1:Secret:copy held"),
        stored("", {{controller_key, "ConfigMap/forsaken"}}), stored("v1:Secret:copy hidden"),
        at_cluster_scope(stored("settings example.com/v1:Tracker:hidden"))}) {
    const Plan plan = repair(write);
    EXPECT_FALSE(plan.changes()) << plan.summary();
    EXPECT_EQ(plan.warnings, Strings{"left as it is: after the change, no owner would provably keep it."});
  }
  EXPECT_FALSE(repair(stored("far slow")).changes());
  EXPECT_NE(repair(stored("far slow")).undecided, "");
  EXPECT_FALSE(repair(terminating(stored("far"))).changes());
}

TEST_F(Stored, RepairFillsOnlyWhenAskedAndNotIgnored) {
  policy = rule("owner: ConfigMap/settings");
  EXPECT_EQ(repair(stored("other")).summary(), R"(add controller ConfigMap "settings")");
  EXPECT_EQ(repair(stored("settings")).summary(), R"(make ConfigMap "settings" the controller)");
  EXPECT_FALSE(repair(stored("other"), false).changes());

  policy.actions.set(policy::Rule::missing_controller, policy::Action::ignore);
  policy.actions.set(policy::Rule::missing_owner, policy::Action::ignore);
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
    EXPECT_EQ(plan_undo(write, world).after, (policy::Ownership{references(owners), std::nullopt}));
  }
}

TEST_F(Stored, UndoBringsBackOnlyLivingOwners) {
  for (const char* displaced : {"gone*", "leaving*", "hidden*", "third*"}) {
    const Plan plan =
        plan_undo(stored("settings* third", {{filled_key, record_of("settings", displaced)}}), world);
    EXPECT_EQ(notation_of(plan.after.references), "third") << displaced;
  }
  EXPECT_EQ(plan_undo(stored("other*", {{filled_key, record_of("settings")}}), world).summary(),
            "remove ownerguard.dev/filled");
}

TEST_F(Stored, UndoLeavesWhatIsNotOursOrNotSafe) {
  const std::map<std::string, Write> cases{
      {"no record", stored("settings*")},
      {"another object's record", stored("settings*", {{filled_key, record_of("settings", "", "there")}})},
      {"only a dead owner would remain", stored("settings* gone", {{filled_key, record_of("settings")}})},
      {"only a terminating owner would remain",
       stored("settings* held", {{filled_key, record_of("settings")}})},
      {"a failed lookup", stored("settings*", {{filled_key, record_of("settings", "slow*")}})},
      {"terminating", terminating(stored("settings*", {{filled_key, record_of("settings")}}))},
  };
  for (const auto& [name, write] : cases) {
    EXPECT_FALSE(plan_undo(write, world).changes()) << name;
  }
}

}  // namespace
}  // namespace ownerguard::test
