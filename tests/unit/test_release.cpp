// A reference that we added stays only while it is declared.

#include "unit/planner_fixture.hpp"

namespace ownerguard::test {
namespace {

using policy::Ownership;
using policy::Write;

class Release : public Planner {
 protected:
  /// An update that leaves the references alone, and changes the annotations.
  static Write annotate(std::string_view owners, kube::StringMap before, kube::StringMap after) {
    Write write = update(owners, owners, std::move(after));
    write.old->annotations = std::move(before);
    return write;
  }

  /// The write ends with no reference, and is told why, and that this owner has gone.
  void expect_waiting(const Write& write, const std::string& why, const std::string& former = "settings") {
    const policy::Plan planned = plan(write);
    EXPECT_EQ(planned.after, Ownership());
    EXPECT_EQ(planned.warnings,
              (Strings{why, "controller: the object was released from ConfigMap \"" + former +
                                "\". Once the declared controller can be attached, a later write or "
                                "ownerguard repair does that."}));
  }

  const std::string record = record_of("settings");
  const kube::StringMap filled = wants("ConfigMap/settings", record);
  const std::string not_there = not_applied(R"(ConfigMap "gone" does not exist yet)");
};

TEST_F(Release, WithdrawingTheAnnotationTakesOutOurEntryAndItsRecord) {
  for (const kube::StringMap& after :
       {kube::StringMap(), {{filled_key, record}}, wants("none", record), wants("none")}) {
    EXPECT_EQ(plan(annotate("other settings*", filled, after)).after, (Ownership{references("other")}));
  }
}

TEST_F(Release, OnlyTheFlagGoesIfWeSetOnlyThat) {
  const std::string flagged = record_of("settings", "settings~");
  expect(annotate("settings*!", wants("ConfigMap/settings", flagged), {{filled_key, flagged}}), "settings~!");
}

TEST_F(Release, OurEntryGoesEvenIfTheWriterClearedItsFlag) {
  expect(annotate("settings~ other*", filled, {{filled_key, record}}), "other*");
}

TEST_F(Release, NothingIsPutBack) {
  const std::string replaced = record_of("settings", "other*");
  expect(annotate("settings*", wants("ConfigMap/settings", replaced), wants("none", replaced)), "");
}

TEST_F(Release, TheWritersOwnControllerStaysWhenTheDeclarationIsRemoved) {
  expect(annotate("settings*", wants("ConfigMap/settings"), {}), "settings*");
}

TEST_F(Release, AMoveToAnOwnerThatCannotBeAttachedReleasesAtOnce) {
  expect_waiting(annotate("settings*", filled, wants("ConfigMap/gone", record)), not_there);
  expect_waiting(annotate("settings*", wants("ConfigMap/settings"), wants("ConfigMap/gone")), not_there);
  expect(annotate("other*", wants("ConfigMap/settings"), wants("ConfigMap/gone")), "other*", not_there);
  expect_waiting(annotate("settings*", filled, wants("ConfigMap/grandchild", record)),
                 not_applied(R"(ConfigMap "grandchild" is being deleted, or is about to be)"));
  expect_waiting(annotate("settings*", filled, wants("typo", record)),
                 not_applied("its value must be Kind[.group]/name, with no namespace, or none"));
}

TEST_F(Release, AFailedLookupDoesNotKeepWhatTheWriteWithdrew) {
  expect_waiting(annotate("settings*", filled, wants("ConfigMap/slow", record)),
                 not_applied(R"(ConfigMap "slow" could not be looked up: timed out)"));
  world.rights["delete"] = kube::Unavailable{};
  expect(annotate("settings*", filled, {}), "");

  policy = policy_of("actions: {missing-owner: strip}");
  Write beside_a_slow_owner = annotate("settings*", filled, {});
  beside_a_slow_owner.object.owners = references("settings* slow");
  expect(beside_a_slow_owner, "slow");
}

TEST_F(Release, AnotherSpellingOfTheSameOwnerReleasesNothing) {
  EXPECT_FALSE(plan(annotate("settings*", filled, wants("configmaps/settings", record))).changes());
}

TEST_F(Release, AReleaseDoesNotLeaveTheObjectToAnOwnerThatHasGone) {
  expect(annotate("settings* gone", filled, {}), "");
}

TEST_F(Release, ALaterWriteCatchesUpOnAnAnnotationThatWasRemovedUnseen) {
  expect(update("settings*", "settings*", {{filled_key, record}}), "");
}

TEST_F(Release, AnEditOfThePolicyReleasesNothing) {
  const Write by_old_rule =
      update("settings*", "settings*", {{filled_key, record_of("settings", "", by_rule)}});
  for (const policy::Policy& edited : {policy_of("annotatedResources: []"), rule("owner: ConfigMap/gone")}) {
    policy = edited;
    EXPECT_FALSE(plan(by_old_rule).changes());
    EXPECT_FALSE(plan(update("settings*", "settings*", filled)).changes());
  }
}

TEST_F(Release, ARuleForOtherWritersStillHoldsTheObject) {
  policy =
      policy_of("controllers: [{name: r, match: {users: [bob]}, owner: 'ConfigMap/{annotation:owner}'}]");
  const kube::StringMap before{{"owner", "settings"}, {filled_key, record_of("settings", "", by_rule)}};
  kube::StringMap after = before;
  after[controller_key] = "ConfigMap/third";
  EXPECT_FALSE(plan(annotate("settings*", before, after)).changes());

  EXPECT_FALSE(plan(create("settings*", before)).changes()) << "a restore by another writer";

  after = before;
  after["owner"] = "other";
  expect(annotate("settings*", before, after), "");
}

TEST_F(Release, OurEntryIsNotKeptByARuleThatWouldPromoteIt) {
  policy = rule("promote: ConfigMap");
  expect(annotate("settings*", filled, {{filled_key, record}}), "");
}

TEST_F(Release, ACopyFollowsItsSourceButOutlivesIt) {
  const auto copy_of = [](const std::string& source) {
    const policy::Origin origin = policy::AnnotationOrigin{copied_from_key};
    return update("tracker*", "tracker*",
                  {{copied_from_key, source}, {filled_key, record_of("tracker", "", origin)}});
  };
  EXPECT_EQ(notation_of(plan(copy_of("there/unowned")).after.references), "");
  EXPECT_FALSE(plan(copy_of("there/gone")).changes());
}

TEST_F(Release, ARestoredEntryStaysOnlyIfItsOwnerCanBeAttached) {
  expect_waiting(create("gone*", wants("ConfigMap/gone", record_of("gone"))), not_there, "gone");
  expect_waiting(update("", "releasing*", wants("ConfigMap/releasing", record_of("releasing"))),
                 not_applied(R"(ConfigMap "releasing" is being deleted)"), "releasing");
  EXPECT_FALSE(plan(create("settings*", filled)).changes());
}

TEST_F(Release, ACopyLosesTheReferenceThatItCarriesAndKeepsTheRecord) {
  for (const auto& [owner, ns] : kube::StringMap{{"settings", "here"}, {"tracker", "there"}}) {
    const std::string foreign = foreign_record_of(owner, ns, "original");
    const policy::Plan planned = plan(create(owner + "* other", {{filled_key, foreign}}));
    EXPECT_EQ(planned.after, (Ownership{references("other"), foreign}));
    EXPECT_EQ(planned.warnings.size(), 1U);
  }
}

TEST_F(Release, ACarriedReferenceAcrossNamespacesIsLeftOnlyForADenial) {
  const Write copy = create("far*", {{filled_key, foreign_record_of("far", "there", "copy")}});
  EXPECT_FALSE(plan(copy).changes());
  policy = policy_of("actions: {cross-namespace-owner: warn}");
  EXPECT_EQ(notation_of(plan(copy).after.references), "");
}

TEST_F(Release, CopiedAnnotationsStayWithoutEffectAfterARelease) {
  policy = rule("owner: 'ConfigMap/{annotation:owner}'");
  Write write = create("", {{"owner", "settings"},
                            {controller_key, "ConfigMap/other"},
                            {filled_key, foreign_record_of("other", "there", "copy")}});
  for (const char* expected : {"settings*", "", ""}) {
    plan(write).apply_to(write.object);
    EXPECT_EQ(notation_of(write.object.owners), expected);
    write.old = write.object;
    write.object.annotations.erase("owner");
  }
}

TEST_F(Release, AKeepMarkReleasesAndIsNeverFilled) {
  for (const auto& [key, value] :
       kube::StringMap{{"helm.sh/resource-policy", "Keep"},
                       {"argocd.argoproj.io/sync-options", "Prune=false, Delete=false"}}) {
    kube::StringMap kept = filled;
    kept[key] = value;
    const policy::Plan planned = plan(annotate("settings*", filled, kept));
    EXPECT_EQ(planned.after, Ownership());
    EXPECT_TRUE(planned.warnings.at(0).ends_with("is never filled.")) << planned.warnings.at(0);
  }
}

TEST_F(Release, AWriterWhoMayNotDeleteCanStillWithdraw) {
  world.rights["delete"] = kube::Forbidden{};
  for (const auto enforcement : {kube::OwnerPermissions::not_enforced, kube::OwnerPermissions::unknown}) {
    world.enforcement = enforcement;
    expect(annotate("settings*", filled, {}), "");
    expect_waiting(annotate("settings*", filled, wants("ConfigMap/other", record)),
                   not_applied("changing an object's owners takes the right to delete it"));
  }
}

TEST_F(Release, WhereTheApiServerWouldRefuseItTheReleaseWaitsForAnotherWriter) {
  policy = rule("owner: 'ConfigMap/{annotation:owner}'");
  world.enforcement = kube::OwnerPermissions::enforced;
  for (const char* written : {"settings*", ""}) {
    Write write =
        annotate("settings*", {{"owner", "settings"}, {filled_key, record_of("settings", "", by_rule)}}, {});
    write.object.owners = references(written);
    world.rights["delete"] = kube::Forbidden{};
    expect(
        write, "settings*",
        R"(controller: ConfigMap "settings" was kept as an owner, and would take this object with it. On this )"
        "cluster, only a writer who may delete an object can change its owners. Run ownerguard repair to "
        "release it.");

    plan(write).apply_to(write.object);
    write.old = write.object;
    world.rights.clear();
    EXPECT_EQ(plan(write).after, Ownership());
  }
}

TEST_F(Release, OptingOutByAPutIsNotRefusedWhereTheApiServerEnforcesRights) {
  world.enforcement = kube::OwnerPermissions::enforced;
  world.rights["delete"] = kube::Forbidden{};
  Write put = annotate("settings*", filled, wants("none"));
  put.object.owners.clear();
  EXPECT_EQ(plan(put).after.references, put.old->owners);
}

TEST_F(Release, APromotedFlagStaysWhereTheApiServerWouldRefuseToClearIt) {
  policy = policy_of("controllers: [{name: r, match: {labels: {app: web}}, promote: ConfigMap}]");
  Write write = update("settings*", "settings~");
  write.old->labels = {{"app", "web"}};
  world.rights["delete"] = kube::Forbidden{};
  expect(write, "settings~");
  world.enforcement = kube::OwnerPermissions::enforced;
  EXPECT_EQ(notation_of(plan(write).after.references), "settings*");
  expect(update("settings*", "settings"), "settings");
}

TEST_F(Release, AnEarlierOwnerOfOursIsNeverRecordedAsDisplaced) {
  policy = rule("owner: ConfigMap/other, replace: true");
  const std::string earlier = record_of("settings", "third*", by_rule);
  EXPECT_EQ(plan(update("settings*", "settings*", {{filled_key, earlier}})).after,
            (Ownership{references("other*"), record_of("other", "third*", by_rule)}));
}

}  // namespace
}  // namespace ownerguard::test
