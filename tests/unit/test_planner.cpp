// Attaching the declared controller. test_release.cpp has the other half.

#include "unit/planner_fixture.hpp"

namespace ownerguard::test {
namespace {

using policy::Plan;
using policy::Record;
using policy::Write;

const auto settings = wants("ConfigMap/settings");
const auto filled_settings = wants("ConfigMap/settings", record_of("settings"));
const std::string put_back =
    R"(controller: this write dropped the controller ConfigMap "settings", so it was put back. To do without )"
    "one, set the annotation ownerguard.dev/controller: none.";

TEST_F(Planner, AttachesTheControllerAndKeepsTheRest) {
  for (const auto& [written, result] : std::map<std::string, std::string>{
           {"", "settings*"},
           {"other third!", "other third! settings*"},
           {"other settings~! third", "other settings*! third"},
           {"other settings*", "other settings*"},
           {"wrong@settings", "settings*"},
           {"v1:configmap:settings", "v1:configmap:settings*"},
           {"other far* third", "other settings* third"},
           {"far other", "other settings*"},
           {"gone* other", "settings* other"},
           {"settings@old*", "settings*"},
           {"gone hidden", "gone hidden settings*"},
       }) {
    expect(create(written, settings), result);
  }
}

TEST_F(Planner, AcceptsEachSpellingOfAKind) {
  for (const char* owner : {"Tracker/tracker", "trackers/tracker", "TRACKER.Example.com/tracker"}) {
    expect(create("", wants(owner)), "tracker*");
  }
}

TEST_F(Planner, DropsNothingWhenItCannotAttach) {
  const std::string malformed = "its value must be Kind[.group]/name, with no namespace, or none";
  for (const auto& [owner, why] : std::map<std::string, std::string>{
           {"ConfigMap/gone", R"(ConfigMap "gone" does not exist yet)"},
           {"ConfigMap/far", R"(ConfigMap "far" does not exist yet)"},
           {"ConfigMap/hidden", R"(ConfigMap "hidden" could not be looked up: forbidden)"},
           {"ConfigMap/held", R"(ConfigMap "held" is being deleted, or is about to be)"},
           {"ConfigMap/forsaken", R"(ConfigMap "forsaken" is being deleted, or is about to be)"},
           {"ConfigMap/grandchild", R"(ConfigMap "grandchild" is being deleted, or is about to be)"},
           {"Secret/copy", "an object cannot own itself"},
           {"Event/e", "Kubernetes does not let an Event own anything"},
           {"Gadget/g", R"(the kind "Gadget" is not served)"},
           {"Widget/w",
            R"(the kind "Widget" is ambiguous; write Widget.a.example.com or Widget.b.example.com)"},
           {"settings", malformed},
           {"ConfigMap/there/far", malformed},
           {"ConfigMap/a password", malformed},
           {"", malformed},
       }) {
    expect(create("far* gone", wants(owner)), "far* gone", not_applied(why));
  }
}

TEST_F(Planner, OnlyProofThatAnOwnerIsDoomedKeepsItFromBeingAttached) {
  for (const std::string owner : {"child", "freed", "obscure"}) {
    expect(create("", wants("ConfigMap/" + owner)), owner + "*");
  }
  expect_no_plan(create("", wants("ConfigMap/delayed")),
                 R"(ConfigMap "slow" could not be looked up: timed out)");
}

TEST_F(Planner, ARuleSaysWhyItCannotAttach) {
  const std::string start = R"(controller: rule "r" was not applied: )";
  policy = rule("owner: ConfigMap/gone");
  expect(create(""), "", start + R"(ConfigMap "gone" does not exist yet.)");
  expect(at_cluster_scope(create("")), "",
         start + "ConfigMap is a namespaced kind, and this object is cluster-scoped.");

  policy = rule("owner: 'ConfigMap/{annotation:owner}'");
  expect(create(""), "");
  expect(create("", {{"owner", "../far"}}), "", start + "its placeholders give an impossible name.");
  EXPECT_EQ(world.questions, 1U) << "only the first of these may cost a lookup";
}

TEST_F(Planner, TheFirstDeclarationWins) {
  policy = policy_of(R"(controllers:
    - {name: marks, match: {}, inherit: true}
    - {name: first, match: {}, owner: "ConfigMap/{annotation:first}"}
    - {name: second, match: {}, owner: "ConfigMap/{annotation:second}"})");
  kube::StringMap annotations{{reflects_key, "there/source"}};
  for (const auto& [key, value, result] : std::vector<std::array<std::string, 3>>{
           {"unrelated", "", "tracker*"},
           {copied_from_key, "here/twin", "settings*"},
           {controller_key, "ConfigMap/other", "other*"},
           {"second", "third", "third*"},
           {"first", "settings", "settings*"},
           {controller_key, "none", ""},
       }) {
    annotations[key] = value;
    expect(create("", annotations), result);
  }
}

TEST_F(Planner, LeavesSomeWritesAlone) {
  const std::map<std::string, void (*)(Write&)> cases{
      {"terminating", [](Write& write) { write.old->deletion = kube::Deletion::pending; }},
      {"the collector's",
       [](Write& write) { write.user.name = "system:serviceaccount:kube-system:generic-garbage-collector"; }},
      {"the controller manager's", [](Write& write) { write.user.name = "system:kube-controller-manager"; }},
      {"an undo", [](Write& write) { write.undoing = true; }},
      {"a subresource", [](Write& write) { write.subresource = "status"; }},
      {"a kind that takes no annotations", [](Write& write) { write.plural = "services"; }},
  };
  for (const auto& [name, alter] : cases) {
    Write write = update("", "", settings);
    ASSERT_TRUE(plan(write).changes());
    alter(write);
    EXPECT_FALSE(plan(write).changes()) << name;
  }
}

TEST_F(Planner, ACopyInheritsWhereThatIsLegal) {
  expect(create("far tracker*", {{copied_from_key, "there/source"}}), "far tracker*");
  expect(create("far", {{copied_from_key, "there/source"}}), "tracker*");
  expect(create("", {{copied_from_key, "here/twin"}}), "settings*");
  expect(create("", {{reflects_key, "there/source"}}), "");

  policy = rule("inherit: true");
  for (const std::string_view mark : policy::copier_marks) {
    expect(create("", {{std::string(mark), "there/source"}}), "tracker*");
  }
  for (const auto& [source, why] : std::map<std::string, std::string>{
           {"there/local",
            R"(the source's controller, ConfigMap "far", cannot own anything outside its namespace)"},
           {"there/bereft", "the source's controller no longer exists"},
           {"there/unowned", R"(the source "there/unowned" has no controller to inherit)"},
           {"there/gone", R"(the source "there/gone" does not exist)"},
           {"source", "its value must be namespace/name"},
       }) {
    expect(create("", {{copied_from_key, source}}), "", not_applied(why, copied_from_key));
    expect(create("", {{reflects_key, source}}), "");
  }
}

TEST_F(Planner, PromotesOnlyASoleOwnerOfThatKind) {
  policy = rule("promote: Tracker.example.com");
  expect(create("tracker~!"), "tracker*!");
  expect(update("tracker-old*", "tracker~"), "tracker*");
  for (const char* untouched : {"", "settings", "tracker tracker-b", "other.io/v1:Tracker:tracker"}) {
    expect(create(untouched), untouched);
  }
  EXPECT_FALSE(plan(create("tracker")).after.filled);
}

TEST_F(Planner, ALiveControllerStaysUnlessItIsOursToReplace) {
  expect(create("other*", settings), "other*",
         not_applied(R"(ConfigMap "other" is already the controller; remove it first, or use a rule with )"
                     "replace: true"));
  expect(create("other* third", wants("ConfigMap/settings", record_of("other"))), "settings* third");

  Write repointed = update("other* third", "other* third", settings);
  repointed.old->annotations = wants("ConfigMap/other");
  expect(repointed, "settings* third");

  policy = rule("owner: ConfigMap/settings, replace: true");
  expect(create("third other*"), "third settings*");
  EXPECT_EQ(plan(create("third other*")).after.filled, record_of("settings", "other*", by_rule));
}

TEST_F(Planner, ARecreatedOwnerGivesItsNewUidThoughTheIndexLags) {
  world.stale_index = references("settings@old");
  expect(create("settings@old*", settings), "settings*");
}

TEST_F(Planner, PutsADroppedControllerBackAsAndWhereItWas) {
  expect(update("other settings*! third", "other third", filled_settings), "other settings*! third",
         put_back);
  EXPECT_EQ(notation_of(plan(update("held*", "", wants("ConfigMap/held"))).after.references), "held*");
  expect(update("settings*", "", wants("none", record_of("settings"))), "");
  for (const std::string owner : {"releasing", "leaving"}) {
    expect(update(owner + "*", "", wants("ConfigMap/" + owner, record_of(owner))), "",
           not_applied("ConfigMap \"" + owner + "\" is being deleted"));
  }
}

TEST_F(Planner, AnnotationsActWithTheWritersRightToGet) {
  world.rights["get"] = kube::Forbidden{};
  expect(create("", settings), "", not_applied(R"(you may not get ConfigMap "settings")"));
  expect(create("", {{copied_from_key, "there/source"}}), "",
         not_applied(R"(you may not get the source "there/source")", copied_from_key));
  expect(create("", wants("ConfigMap/gone")), "", not_applied(R"(you may not get ConfigMap "gone")"));
  expect(create("settings", settings), "settings*");

  policy = rule("owner: ConfigMap/settings");
  expect(create(""), "settings*");
}

TEST_F(Planner, OnlyAWriterWhoMayDeleteGetsTheReferencesChanged) {
  world.rights["delete"] = kube::Forbidden{};
  expect(update("", "", settings), "",
         not_applied("changing an object's owners takes the right to delete it"));
  expect(create("", settings), "settings*");
  expect(update("settings*", "", filled_settings), "settings*", put_back);
}

TEST_F(Planner, AHandOverKeepsAnOwnerThatWeOnlyFlagged) {
  const auto moved = wants("ConfigMap/settings", record_of("other", "other"));
  expect(update("other*! third", "other*! third", moved), "other! third settings*");
}

TEST_F(Planner, OptingOutIsUnderstoodAsPeopleWriteIt) {
  policy = rule("owner: ConfigMap/settings");
  for (const char* word : {"none", "None", "NONE", " none\n"}) {
    expect(create("", wants(word)), "");
  }
}

TEST_F(Planner, StripNeverRemovesAllThatKeepsAnObject) {
  policy = policy_of("actions: {unresolvable-owner: strip, missing-owner: warn}");
  expect(create("x.io/v1:Gadget:g gone"), "x.io/v1:Gadget:g gone");
  expect(create("x.io/v1:Gadget:g held"), "x.io/v1:Gadget:g held");
  expect(create("x.io/v1:Gadget:g gone other"), "gone other");
  expect(create("x.io/v1:Gadget:g gone", settings), "gone settings*");
  expect(create("x.io/v1:Gadget:g"), "");
}

TEST_F(Planner, APassingFailureChangesNothing) {
  expect_no_plan(create("far", wants("ConfigMap/slow")),
                 R"(ConfigMap "slow" could not be looked up: timed out)");
  expect_no_plan(create("far slow*", settings), R"(ConfigMap "slow" could not be looked up: timed out)");
  expect_no_plan(create("", {{copied_from_key, "there/slow"}}),
                 R"(the source "there/slow" could not be looked up: timed out)");
  world.rights["delete"] = kube::Unavailable{};
  expect_no_plan(update("", "", settings),
                 "your right to delete this object could not be checked: timed out");
  world.rights["get"] = kube::Unavailable{};
  expect_no_plan(create("", settings),
                 R"(your right to get ConfigMap "settings" could not be looked up: timed out)");
}

TEST_F(Planner, CopiedAnnotationsHaveNoEffect) {
  for (const std::string& record : {foreign_record_of("settings", "there", "copy"),
                                    foreign_record_of("settings", "here", "original"), std::string("{")}) {
    expect(create("", wants("ConfigMap/settings", record)), "",
           "controller: our annotations were copied from another object and have no effect here. Remove "
           "ownerguard.dev/filled to act on them.");
  }
  const Plan restored = plan(create("settings@old*", wants("ConfigMap/settings", record_of("old"))));
  EXPECT_EQ(restored.after, (policy::Ownership{references("settings*"), record_of("settings")}));
}

TEST_F(Planner, ARuleDoesNotAdoptABackup) {
  for (const char* owner_back_then : {"settings", "old"}) {
    const Write backup = create("", {{filled_key, foreign_record_of(owner_back_then, "here", "original")}});
    policy = rule("owner: ConfigMap/settings");
    expect(backup, "",
           R"(controller: rule "r" was not applied to this copy of "original". Remove the annotation )"
           "ownerguard.dev/filled to have it adopted.");
    policy.controllers.front().match.names = {"copy"};
    expect(backup, "settings*");
  }
}

TEST_F(Planner, CorrectingAnEntryDoesNotMakeItADuplicate) {
  expect(update("wrong@settings wrong@settings!", "wrong@settings wrong@settings!", settings), "settings*");
}

TEST_F(Planner, AControllerThatIsRecordedAfreshLosesWhatACopyCarriedOver) {
  expect(create("settings* far", wants("ConfigMap/settings", record_of("old"))), "settings*");
}

TEST_F(Planner, NothingIsAttachedWhereItsRecordWouldFailTheWrite) {
  expect(create("", {{controller_key, "ConfigMap/settings"}, {"k", std::string(262'080, 'x')}}), "",
         not_applied("the object's annotations leave no room for ownerguard.dev/filled"));
}

TEST_F(Planner, AnnotationsCountOnlyWhereThePolicySays) {
  Write service = create("", settings);
  service.plural = "services";
  expect(service, "",
         "annotation: ownerguard.dev/controller has no effect on services. Add that resource to the policy's "
         "annotatedResources, or use a rule.");
  service.old = service.object;
  expect(service, "");

  policy = policy_of("annotatedResources: [services]");
  expect(service, "settings*");
  EXPECT_FALSE(plan(create("", settings)).changes());
}

TEST_F(Planner, AMisspeltAnnotationIsNamed) {
  expect(create("", {{"ownerguard.dev/controler", "ConfigMap/settings"}}), "",
         R"(annotation: "ownerguard.dev/controler" is not one of ownerguard's, and has no effect. Use )"
         "ownerguard.dev/controller or ownerguard.dev/copied-from.");
}

TEST_F(Planner, ACopyIsNotMendedOnAGuessWhileTheIndexFills) {
  world.index_is_filling = true;
  expect(create("far*", settings), "settings*");
  expect_no_plan(create("far", settings), R"(ConfigMap "far" could not be looked up: still listing)");
}

TEST_F(Planner, StripRemovesOnlyNewFaultsOfThatRule) {
  policy = policy_of("actions: {missing-owner: strip}");
  expect(update("lost", "lost gone far settings"), "lost far settings");
  expect(create("hidden"), "hidden");
  expect_no_plan(
      create("gone slow"),
      R"(metadata.ownerReferences[1] names ConfigMap "slow", which could not be checked: timed out)");
  EXPECT_EQ(
      messages_of(plan(create("gone")).removed),
      Strings{R"(strip missing-owner: metadata.ownerReferences[0] names ConfigMap "gone", which does not )"
              R"(exist here or has another uid. Kubernetes would delete this Secret from "here" at once. )"
              "The reference was removed."});
}

// Objects in clusters hold these texts, so every later version has to read them.
TEST_F(Planner, TheStoredRecordKeepsItsFormat) {
  EXPECT_EQ(
      plan(create("", settings)).after.filled,
      R"({"annotation":"ownerguard.dev/controller","name":"copy","namespace":"here","uid":"uid-settings"})");

  const std::string full =
      R"({"copied":true,"generateName":"copy-","name":"","namespace":"here","replaces":[{"apiVersion":"v1",)"
      R"("blockOwnerDeletion":true,"controller":true,"kind":"ConfigMap","name":"other","uid":"uid-other"},)"
      R"({"apiVersion":"v1","kind":"ConfigMap","name":"settings","uid":"uid-settings"}],"rule":"r",)"
      R"("uid":"uid-settings","withdrawn":true})";
  const Record record{"uid-settings",        "here", "",  "copy-", by_rule, references("settings").front(),
                      references("other*!"), true,   true};
  EXPECT_EQ(record.to_string(), full);
  EXPECT_EQ(Record::on(create("", {{filled_key, full}}).object), record);
}

TEST_F(Planner, ARecordUnderGenerateNameBelongsToTheNameThatIsChosen) {
  kube::Object object{.ns = "here", .generate_name = "copy-"};
  Record record;
  record.place_at(object);
  for (const auto& [name, belongs] : std::map<std::string, bool>{{"", true},
                                                                 {"copy-x7k2p", true},
                                                                 {"copy-x7k2p-backup", false},
                                                                 {"copy-saved", false},
                                                                 {"spare-x7k2", false}}) {
    object.name = name;
    EXPECT_EQ(record.belongs_to(object), belongs) << name;
  }
}

}  // namespace
}  // namespace ownerguard::test
