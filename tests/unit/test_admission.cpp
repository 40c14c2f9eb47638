#include <gtest/gtest.h>

#include <set>

#include "admission/response.hpp"
#include "admission/review.hpp"
#include "admission/warnings.hpp"
#include "codec/decode_error.hpp"
#include "policy/rules/rules.hpp"
#include "text/base64.hpp"
#include "text/file.hpp"
#include "unit/checks.hpp"
#include "unit/world.hpp"

namespace ownerguard::test {
namespace {

using admission::Mode;
using admission::Response;
using admission::Review;
using policy::Action;
namespace rules = policy::rules;

const std::string envelope = R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview",)";

Review decode(std::string body) {
  return admission::decode_review(body);
}

std::string request(const std::string& members, const std::string& operation = "CREATE") {
  return envelope + R"("request":{"uid":"1","operation":")" + operation + "\"," + members + "}}";
}

std::string with_metadata(const std::string& members) {
  return request(R"("object":{"metadata":{)" + members + "}}");
}

std::string recorded(const std::string& name) {
  return text::read_file(RECORDED_REVIEWS "/" + name + ".json");
}

TEST(Review, ARecordedOneIsRead) {
  const Review review = decode(recorded("pod-create"));
  const policy::Write& write = review.write;
  EXPECT_EQ(review.uid.size(), 36U);
  EXPECT_EQ(
      (Strings{review.operation, write.group, write.plural, write.object.api_version, write.object.kind}),
      (Strings{"CREATE", "", "pods", "v1", "Pod"}));
  EXPECT_FALSE(write.old);
  ASSERT_EQ(write.object.owners.size(), 1U);
  EXPECT_EQ(write.object.owners[0].kind, "ReplicaSet");
  EXPECT_TRUE(write.object.owners[0].is_controller() && write.object.owners[0].blocks_deletion());
}

TEST(Review, KeysMayComeInAnyOrderAndBeEscaped) {
  const policy::Write write =
      decode(R"({"request":{"options":{"fieldManager":"ownerguard-undo"},"dryRun":true,
    "userInfo":{"username":"alice","uid":"7","groups":["a","b"],"extra":{"scopes":["c"]}},
    "oldObject":{"metadata":{"resourceVersion":"5"}},"namespace":"ignored","subResource":"status",
    "object":{"spec":{"metadata":{"name":"inner"}},"metadata":{"n\u0061me":"caf\u00e9","labels":{"a":"b"},
      "generateName":null,"ownerReferences":[
        {"uid":"uid-settings","name":"settings","kind":"ConfigMap","controller":false,"apiVersion":"v1"}]}},
    "resource":{"resource":"deployments","group":"apps"},"operation":"UPDATE","uid":"1"},
    "kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1"})")
          .write;
  EXPECT_TRUE(write.undoing && write.dry_run);
  EXPECT_EQ((Strings{write.group, write.plural, write.subresource, write.object.ns, write.object.name,
                     write.old.value().resource_version, write.user.name, write.user.uid}),
            (Strings{"apps", "deployments", "status", "", "café", "5", "alice", "7"}));
  EXPECT_EQ(write.user.groups, (Strings{"a", "b"}));
  EXPECT_EQ(write.user.extra.at("scopes"), Strings{"c"});
  EXPECT_EQ(write.object.labels, (kube::StringMap{{"a", "b"}}));
  EXPECT_EQ(notation_of(write.object.owners), "settings~");
}

TEST(Review, TheLastAppliedConfigurationIsCountedAndNotKept) {
  const std::string key = "kubectl.kubernetes.io/last-applied-configuration";
  const kube::Object object =
      decode(with_metadata(R"("annotations":{"a":"b",")" + key + R"(":"secret"})")).write.object;
  EXPECT_EQ(object.annotations, (kube::StringMap{{"a", "b"}}));
  EXPECT_EQ(object.annotation_bytes, 2 + key.size() + 6);
}

TEST(Review, FinalizersCountOnlyOnATerminatingObject) {
  const std::string deleted = R"(,"deletionTimestamp":"2026-01-01T00:00:00Z")";
  for (const auto& [finalizers, deletion] : std::map<std::string, kube::Deletion>{
           {R"(["orphan"])", kube::Deletion::none},
           {"null" + deleted, kube::Deletion::pending},
           {R"(["a/b"])" + deleted, kube::Deletion::pending},
           {R"(["orphan","a/b"])" + deleted, kube::Deletion::orphan},
           {R"(["a/b","foregroundDeletion"])" + deleted, kube::Deletion::foreground},
       }) {
    EXPECT_EQ(decode(with_metadata(R"("finalizers":)" + finalizers)).write.object.deletion, deletion)
        << finalizers;
  }
}

TEST(Review, OnlySomeRequestsCanChangeReferences) {
  const std::vector<std::tuple<std::string, std::string, bool>> cases{
      {"CREATE", "", true},         {"UPDATE", "status", true}, {"UPDATE", "finalize", true},
      {"UPDATE", "approval", true}, {"UPDATE", "scale", false}, {"CREATE", "eviction", false},
      {"DELETE", "", false},        {"CONNECT", "exec", false},
  };
  for (const auto& [operation, subresource, can] : cases) {
    const Review review = decode(request(R"("object":{},"subResource":")" + subresource + '"', operation));
    EXPECT_EQ(review.can_change_references(), can) << operation << " " << subresource;
  }
}

TEST(Review, ContentIsComparedOutsideMetadataAndStatus) {
  const auto change = [](const std::string& before, const std::string& after) {
    const std::string owners = R"(,"metadata":{"ownerReferences":[{},{}]}})";
    return decode(request(R"("oldObject":{)" + before + R"(},"object":{)" + after + owners, "UPDATE"))
        .write.content;
  };
  EXPECT_EQ(change(R"("a":1,"b":[2],"status":1)", R"("status":2,"b":[2],"a":1)").keys, Strings());
  EXPECT_EQ(change(R"("a":1,"b":{"x":1},"c":1)", R"("b":{"x":2},"c":1,"d":1)").keys,
            (Strings{"a", "b", "d"}));

  const auto there = change(R"("a":1)", R"("a":2)");
  const auto back = change(R"("a":2)", R"("a":1)");
  EXPECT_NE(there.digest_before, there.digest_after);
  EXPECT_EQ(std::pair(there.digest_before, there.digest_after),
            std::pair(back.digest_after, back.digest_before));
}

TEST(Review, ABadOneIsRefusedWithItsCause) {
  std::string many;
  for (int entry = 0; entry < 20'000; ++entry) {
    many += "{},";
  }
  for (const auto& row : kube::StringMap{
           {"", "malformed JSON: expected one complete object"},
           {"[]", "malformed JSON: expected one complete object"},
           {with_metadata("") + "{}", "malformed JSON: there is more after the object"},
           {"{}", "the body must have apiVersion admission.k8s.io/v1 and kind AdmissionReview"},
           {envelope + R"("request":null})", "request is missing"},
           {envelope + R"("request":{}})", "request.uid is missing"},
           {request(R"("uid":")" + std::string(257, 'x') + '"'), "request.uid is longer than 256 bytes"},
           {request(R"("object":{})", "PATCH"),
            "request.operation must be CREATE, UPDATE, DELETE or CONNECT"},
           {request(R"("object":null)"), "request.object is missing"},
           {request(R"("dryRun":"secret")"), "request.dryRun must be true or false"},
           {request(R"("object":{"metadata":{},"metadata":{}})"), "metadata appears twice"},
           {request(R"("object":{"metadata":[]})"), "metadata must be an object"},
           {with_metadata(R"("name":7)"), "metadata.name must be a string"},
           {with_metadata(R"("annotations":{"secret":1})"),
            "each value of metadata.annotations must be a string"},
           {with_metadata(R"("ownerReferences":{})"), "metadata.ownerReferences must be a list"},
           {with_metadata(R"("ownerReferences":[1])"),
            "each entry of metadata.ownerReferences must be an object"},
           {with_metadata(R"("ownerReferences":[)" + many + "{}]"),
            "metadata.ownerReferences has more than 20000 entries"},
       }) {
    EXPECT_EQ(error_from<codec::DecodeError>([&] { decode(row.first); }), row.second);
  }
}

TEST(Review, OneCutShortAnywhereIsRefused) {
  const std::string body = recorded("denial");
  for (std::size_t length = 0; length <= body.rfind('}'); ++length) {
    EXPECT_THROW(decode(body.substr(0, length)), codec::DecodeError) << length;
  }
}

/// What follows the uid in the encoded response.
std::string encoded(const Response& response) {
  const std::string start = envelope + R"("response":{"uid":"1",)";
  const std::string body = encode("1", response);
  EXPECT_TRUE(body.starts_with(start) && body.ends_with("}}")) << body;
  return body.substr(start.size(), body.size() - start.size() - 2);
}

policy::Finding finding(const policy::Rule& rule, Action action) {
  return {&rule, action, 0, {"A.", "B.", "C."}};
}

TEST(Response, TheUidIsEchoedAndEscaped) {
  EXPECT_EQ(encode("a\"\\\n", Response()), envelope + R"("response":{"uid":"a\"\\\n","allowed":true}})");
}

TEST(Response, ADenialListsEveryViolationUnlessTheModeIsWarn) {
  const policy::Verdict verdict{{finding(rules::self_owner, Action::deny),
                                 finding(rules::missing_owner, Action::deny),
                                 finding(rules::missing_owner, Action::warn)}};
  const std::string audit = R"("auditAnnotations":{"missing-owner":"deny","self-owner":"deny"})";
  EXPECT_EQ(encoded(respond(verdict, Mode::enforce)),
            R"("allowed":false,"status":{"code":403,"reason":"Forbidden","message":"self-owner: A. B. C.\n)"
            R"(missing-owner: A. B. C."},"warnings":["missing-owner: A. B. C."],)" +
                audit);
  EXPECT_EQ(encoded(respond(verdict, Mode::warn)),
            R"("allowed":true,"warnings":["would be denied: self-owner: A. B. C.","would be denied: )"
            R"(missing-owner: A. B. C.","missing-owner: A. B. C."],)" +
                audit);
}

TEST(Response, ManyViolationsAreCounted) {
  const policy::Verdict verdict{std::vector(103, finding(rules::self_owner, Action::deny))};
  const Strings denials = respond(verdict, Mode::enforce).denials;
  EXPECT_EQ(denials.size(), 101U);
  EXPECT_EQ(denials.back(), "and 3 more");
}

TEST(Response, ALongWarningContinuesInTheNext) {
  const std::string sentence = std::string(200, 'a') + ".";
  EXPECT_EQ(admission::fit_warnings({sentence + " b " + sentence, std::string(251, 'a')}, "finding"),
            (Strings{sentence, "... b " + sentence, std::string(250, 'a'), "... (2) a"}));
}

TEST(Response, ManyWarningsArriveWholeOrAreCounted) {
  Strings messages;
  for (int number = 0; number < 120; ++number) {
    messages.push_back(std::to_string(number) + std::string(200, 'a') + ". " + std::string(100, 'b'));
  }
  const Strings lines = admission::fit_warnings(messages, "finding");
  EXPECT_EQ(std::set(lines.begin(), lines.end()).size(), lines.size())
      << "the API server drops a repeated line";
  EXPECT_EQ(lines.size(), 2 * 5 + 1);
  EXPECT_EQ(lines.back(), "and 115 more findings");
}

TEST(Response, APatchIsSentOrDescribed) {
  const kube::Object object = create("far").object;
  policy::Plan plan(object);
  EXPECT_EQ(encoded(respond(plan, object, Mode::enforce)), R"("allowed":true)");

  plan.after.references.clear();
  const std::string audit = R"(,"auditAnnotations":{"patch":"remove owner ConfigMap \"far\""})";
  EXPECT_EQ(encoded(respond(plan, object, Mode::enforce)),
            R"("allowed":true,"patchType":"JSONPatch","patch":")" +
                text::to_base64(R"([{"op":"remove","path":"/metadata/ownerReferences"}])") + '"' + audit);
  EXPECT_EQ(encoded(respond(plan, object, Mode::warn)),
            R"("allowed":true,"warnings":["would be patched: remove owner ConfigMap \"far\"."])" + audit);
}

TEST(Response, ThePatchIsTheSmallest) {
  const std::string other = R"({"apiVersion":"v1","kind":"ConfigMap","name":"other","uid":"uid-other"})";
  const std::string add = R"({"op":"add","path":"/metadata/)";
  const std::vector<std::tuple<policy::Write, policy::Ownership, std::string>> cases{
      {create(""), {references("other")}, add + R"(ownerReferences","value":[)" + other + "]}"},
      {create("a b"), {references("a other b")}, add + R"(ownerReferences/1","value":)" + other + "}"},
      {create("a b~"), {references("a b*")}, add + R"(ownerReferences/1/controller","value":true})"},
      {create("a b c"), {references("a c")}, R"({"op":"remove","path":"/metadata/ownerReferences/1"})"},
      {create(""), {{}, "x"}, add + R"(annotations","value":{"ownerguard.dev/filled":"x"}})"},
      {create("", {{"a", ""}}), {{}, "x"}, add + R"(annotations/ownerguard.dev~1filled","value":"x"})"},
  };
  for (const auto& [write, after, operation] : cases) {
    policy::Plan plan(write.object);
    plan.after = after;
    EXPECT_EQ(respond(plan, write.object, Mode::enforce).patch, "[" + operation + "]");
  }
}

}  // namespace
}  // namespace ownerguard::test
