#include <gtest/gtest.h>

#include "policy/validation.hpp"
#include "unit/checks.hpp"
#include "unit/policies.hpp"

namespace ownerguard::test {
namespace {

using policy::Verdict;
using policy::Write;

Verdict judge(const Write& write, const std::string& yaml = "") {
  World world;
  return validate(policy_of(yaml), write, world);
}

std::string failure_of(const Verdict& verdict) {
  return verdict.failure ? verdict.failure->reason : "";
}

void expect_messages(std::initializer_list<std::pair<Write, std::string>> cases) {
  for (const auto& [write, message] : cases) {
    EXPECT_EQ(messages_of(judge(write).findings), Strings{message});
  }
}

Write rewriting(Write write, Strings keys = {"data"}) {
  write.content.keys = std::move(keys);
  return write;
}

TEST(Rules, CrossNamespaceOwner) {
  const std::string problem =
      R"(deny cross-namespace-owner: metadata.ownerReferences[0] names ConfigMap "far", which is in )"
      R"(namespace "there". )";
  Write service = create("far");
  service.object.kind = "Service";
  service.plural = "services";
  expect_messages({
      {create("far"), problem + R"(Kubernetes would delete this Secret from "here" at once. Remove the )"
                                R"(reference, or name an owner in "here" with the annotation )"
                                "ownerguard.dev/controller."},
      {service, problem + R"(Kubernetes would delete this Service from "here" at once. Remove the )"
                          R"(reference, or name an owner in "here" or at cluster scope.)"},
  });
}

TEST(Rules, NamespacedOwner) {
  const std::string start =
      R"(deny namespaced-owner: metadata.ownerReferences[0] names ConfigMap "settings", a namespaced kind, )"
      "but this ClusterRole is cluster-scoped. Kubernetes would never collect it";
  const std::string end = ". Remove the reference, or name a cluster-scoped owner.";
  expect_messages({
      {at_cluster_scope(create("settings")), start + end},
      {at_cluster_scope(create("settings!")),
       start + ", and the owner's foreground deletion would hang" + end},
  });
}

TEST(Rules, MissingOwner) {
  const auto message = [](const std::string& owner, const std::string& victim) {
    return "deny missing-owner: metadata.ownerReferences[0] names " + owner +
           ", which does not exist here or has another uid. Kubernetes would delete this " + victim +
           " at once. Remove the reference, or give the owner's current kind, name and uid.";
  };
  expect_messages({
      {create("gone"), message(R"(ConfigMap "gone")", R"(Secret from "here")")},
      {create("settings@old"), message(R"(ConfigMap "settings")", R"(Secret from "here")")},
      {create("other@settings"), message(R"(ConfigMap "other")", R"(Secret from "here")")},
      {at_cluster_scope(create("tracker@old")), message(R"(Tracker "tracker")", "ClusterRole")},
  });
}

TEST(Rules, MissingOwnerOfTheWrongKindOrWithNoUid) {
  Write no_uid = create("apps/v1:Deployment:web settings");
  no_uid.object.owners.front().uid.clear();
  expect_messages({
      {create("v1:Service:settings"),
       R"(deny missing-owner: metadata.ownerReferences[0] names Service "settings", but that name and uid belong to )"
       R"(ConfigMap "settings". Kubernetes would delete this Secret from "here" at once. Write apiVersion "v1" and )"
       R"(kind "ConfigMap".)"},
      {no_uid,
       R"(deny missing-owner: metadata.ownerReferences[0] names Deployment "web", and has no uid. The API server )"
       "would reject this Secret. To have the uid filled in, replace the reference with the annotation "
       "ownerguard.dev/controller: Deployment.apps/web."},
  });
}

TEST(Rules, SelfOwner) {
  const auto message = [](const std::string& consequence) {
    return R"(deny self-owner: metadata.ownerReferences[0] names Secret "copy", which is this Secret itself. )" +
           consequence + " Remove the reference.";
  };
  expect_messages({
      {create("v1:Secret:copy"), message("Kubernetes would never collect it.")},
      {create("v1:Secret:copy!"),
       message("Kubernetes would never collect it, and its foreground deletion would hang.")},
      {create("v1:Secret:copy@old"),
       message(R"(The uid is not its own, so Kubernetes would delete this Secret from "here" at once.)")},
  });
}

TEST(Rules, UnresolvableOwner) {
  const std::string start = "warn unresolvable-owner: metadata.ownerReferences[0] names ";
  expect_messages({
      {create("v1:Deployment:web!"),
       start +
           R"(Deployment "web" in "v1", which is not served. Kubernetes would never collect this Secret, and )"
           R"(the owner's foreground deletion would hang. Write apiVersion "apps/v1" and kind "Deployment" )"
           "if the owner still has this uid. Otherwise remove the reference."},
      {create("x.io/v1:Gadget:g"),
       start +
           R"(Gadget "g" in "x.io/v1", which is not served. Kubernetes would keep this Secret for now, but )"
           "would delete it once that API is installed, because no new owner can have this uid. Remove the "
           "reference before you install that API."},
  });
}

TEST(Rules, DuplicateOwner) {
  const auto message = [](int entry, int twin) {
    return "warn duplicate-owner: metadata.ownerReferences[" + std::to_string(entry) +
           R"(] names ConfigMap "settings" with the same uid as entry )" + std::to_string(twin) +
           ". Kubernetes would store both entries, and a patch by uid could not tell them apart. List each "
           "owner once.";
  };
  expect_messages(
      {{create("settings settings!"), message(1, 0)}, {create("settings settings*"), message(0, 1)}});
}

TEST(Rules, ContestedObject) {
  const auto message = [](const std::string& keys) {
    return R"(warn contested-object: this write adds ConfigMap "other" as an owner beside ConfigMap "settings" )"
           "and rewrites " +
           keys +
           ". Kubernetes would let them overwrite each other. Give each owner its own object, or make them "
           "agree.";
  };
  const Write claim = update("settings", "other settings");
  expect_messages({
      {rewriting(claim), message(R"("data")")},
      {rewriting(claim, {"a", "b", "c"}), message(R"("a", "b" and "c")")},
      {rewriting(claim, Strings(10, "k")), message(R"("k", "k", "k", "k", "k", "k", "k", "k" and 2 more)")},
  });
}

TEST(Validation, TheConsequenceIsTheFateOfThisObject) {
  const std::string deleted = R"(Kubernetes would delete this Secret from "here" at once)";
  const std::string stripped = "Kubernetes would remove the entry and keep this Secret for its other owner.";
  const std::vector<std::tuple<const char*, const char*, std::string>> cases{
      {"gone far", "deny", deleted + "."},
      {"gone leaving", "deny", deleted + "."},
      {"gone settings", "warn", stripped},
      {"gone held", "warn", stripped},
      {"gone releasing", "warn", stripped},
      {"gone@settings settings other", "warn", stripped},
      {"gone@settings settings", "deny",
       "Kubernetes would remove every entry with this uid and never collect this Secret."},
      {"gone x.io/v1:Gadget:g", "warn",
       "Kubernetes would never collect this Secret while another entry is unresolvable."},
      {"gone hidden", "warn", deleted + ", unless another of its owners exists."},
      {"gone slow", "warn", deleted + ", unless another of its owners exists."},
  };
  for (const auto& [owners, action, consequence] : cases) {
    SCOPED_TRACE(owners);
    const policy::Finding finding = judge(create(owners)).findings.at(0);
    EXPECT_EQ(name_of(finding.action), action);
    EXPECT_EQ(finding.explanation.consequence, consequence);
  }
}

TEST(Validation, SoundWritesPassInSilence) {
  Write terminating = update("", "far gone");
  terminating.old->deletion = kube::Deletion::pending;
  const std::map<std::string, Write> cases{
      {"no owners", create("")},
      {"owners here and at cluster scope", create("settings*! other tracker")},
      {"a kind in lower case", create("v1:configmap:settings")},
      {"a namesake of another kind",
       [] {
         Write write = create("settings");
         write.object.name = "settings";
         return write;
       }()},
      {"terminating owners", create("held leaving releasing")},
      {"a cluster-scoped pair", at_cluster_scope(create("tracker*"))},
      {"old faults kept", update("far gone", "gone far settings")},
      {"an old fault's flags changed", update("gone!", "gone*")},
      {"a removal", update("gone settings", "gone")},
      {"a terminating object", terminating},
      {"a second owner that agrees", update("settings", "settings other")},
      {"a second owner of another kind", rewriting(update("settings", "settings tracker"))},
      {"a hand-over", rewriting(update("settings* tracker", "other* tracker"))},
      {"a hand-over that keeps the old controller as an owner",
       rewriting(update("settings*", "settings~ other*"))},
  };
  for (const auto& [name, write] : cases) {
    const Verdict verdict = judge(write);
    EXPECT_TRUE(verdict.findings.empty() && verdict.unchecked.empty() && !verdict.failure)
        << name << ": " << outline_of(verdict.findings);
  }
}

TEST(Validation, AReferenceIsNewIfAnyPartOfItsIdentityIs) {
  for (const char* changed : {"gone@old", "lost@gone", "v1:Secret:gone", "core/v1:ConfigMap:gone"}) {
    EXPECT_EQ(judge(update("gone", changed)).findings.size(), 1U) << changed;
  }
}

TEST(Validation, ThePolicyChoosesTheActions) {
  const std::map<std::string, std::string> cases{
      {"", "deny cross-namespace-owner[0], deny missing-owner[1]"},
      {"actions: {cross-namespace-owner: warn, missing-owner: ignore}", "warn cross-namespace-owner[0]"},
      {"actions: {cross-namespace-owner: ignore, missing-owner: strip}", "deny missing-owner[1]"},
      {"{actions: {cross-namespace-owner: warn, missing-owner: warn}, exceptions: ["
       "{match: {users: [bob]}, actions: {cross-namespace-owner: deny}},"
       "{match: {users: [alice]}, actions: {missing-owner: ignore}},"
       "{match: {}, actions: {cross-namespace-owner: ignore}}]}",
       "warn cross-namespace-owner[0]"},
  };
  for (const auto& [yaml, outline] : cases) {
    EXPECT_EQ(outline_of(judge(create("far gone"), yaml).findings), outline) << yaml;
  }
  const Write claim = rewriting(update("settings", "settings other"));
  EXPECT_EQ(outline_of(judge(claim, "actions: {contested-object: deny}").findings), "deny contested-object");
  EXPECT_EQ(outline_of(judge(claim, "actions: {contested-object: ignore}").findings), "");
}

TEST(Validation, AFailedLookupNeverDenies) {
  const std::string slow =
      R"(metadata.ownerReferences[0] names ConfigMap "slow", which could not be checked: timed out)";
  EXPECT_EQ(failure_of(judge(create("slow"))), slow);
  EXPECT_FALSE(judge(create("slow")).denied());
  EXPECT_EQ(failure_of(judge(update("slow", "slow gone"))), "another owner could not be checked: timed out");
  EXPECT_EQ(failure_of(judge(create("slow far"))), "") << "the write is denied whatever the answer";

  const Verdict lenient = judge(
      create("slow"), "actions: {cross-namespace-owner: warn, namespaced-owner: warn, missing-owner: warn}");
  EXPECT_EQ(failure_of(lenient), "");
  EXPECT_EQ(lenient.unchecked, Strings{"unchecked-owner: " + slow + "."});

  const Verdict forbidden = judge(create("hidden"));
  EXPECT_EQ(failure_of(forbidden), "");
  EXPECT_EQ(forbidden.unchecked,
            Strings{R"(unchecked-owner: metadata.ownerReferences[0] names ConfigMap "hidden", )"
                    "which could not be checked: forbidden."});
}

TEST(Validation, WaitsForTheIndexOnlyIfTheOwnersNamespaceChangesTheOutcome) {
  const auto outcome = [](const char* owners, const std::string& yaml) {
    World world;
    world.index_is_filling = true;
    const Verdict verdict = validate(policy_of(yaml), create(owners), world);
    return verdict.failure ? "no verdict" : outline_of(verdict.findings);
  };
  EXPECT_EQ(outcome("far", ""), "deny missing-owner[0]");
  EXPECT_EQ(outcome("far", "actions: {missing-owner: warn, cross-namespace-owner: warn}"),
            "warn missing-owner[0]");
  EXPECT_EQ(outcome("far", "actions: {missing-owner: warn}"), "no verdict");
  EXPECT_EQ(outcome("far settings", ""), "no verdict");
}

TEST(Validation, AddingASoundReferenceCostsOneQuestion) {
  World world;
  validate({}, update("other third tracker", "other third tracker settings"), world);
  EXPECT_EQ(world.questions, 1U);
}

}  // namespace
}  // namespace ownerguard::test
