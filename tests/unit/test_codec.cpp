// What the API server sends to us as a client: lists, watches and discovery.

#include <gtest/gtest.h>

#include "codec/decode_error.hpp"
#include "codec/discovery.hpp"
#include "codec/streams.hpp"
#include "unit/checks.hpp"

namespace ownerguard::test {
namespace {

using codec::DecodeError;

// A name full of what the splitter looks for.
const std::string awkward = R"({"metadata":{"name":"}]\"{[é\\"},"spec":[{"items":[{}]}]})";
const std::string awkward_name = R"(}]"{[é\)";

/// The body whole, in two at every byte, and a byte at a time.
std::vector<Strings> every_split(const std::string& body) {
  std::vector<Strings> splits(1);
  for (std::size_t cut = 0; cut < body.size(); ++cut) {
    splits.front().emplace_back(1, body[cut]);
    splits.push_back({body.substr(0, cut), body.substr(cut)});
  }
  return splits;
}

/// The names, the resourceVersion and the continue token.
Strings read_list(const Strings& pieces) {
  Strings seen;
  codec::ListStream stream([&](const kube::Object& object) { seen.push_back(object.name); });
  for (const std::string& piece : pieces) {
    stream.feed(piece);
  }
  const codec::ListEnd end = stream.finish();
  seen.insert(seen.end(), {end.resource_version, end.continue_token});
  return seen;
}

Strings read_watch(const Strings& pieces) {
  const Strings types{"stored", "deleted", "bookmark", "error"};
  Strings seen;
  codec::WatchStream stream([&](const codec::WatchEvent& event) {
    seen.push_back(types.at(static_cast<std::size_t>(event.type)) + " " + event.object.name +
                   event.object.resource_version +
                   (event.error_code == 0 ? "" : std::to_string(event.error_code)));
  });
  for (const std::string& piece : pieces) {
    stream.feed(piece);
  }
  return seen;
}

TEST(ListStream, ReadsTheSameHoweverItIsSplit) {
  const std::string items = R"("items": [ )" + awkward + R"(,
    {"metadata":{"name":"b","resourceVersion":"3"}} ])";
  const std::string metadata = R"("metadata":{"resourceVersion":"9","continue":"[{\""})";
  const std::map<std::string, Strings> cases{
      {"{" + metadata + "," + items + "}\n", {awkward_name, "b", "9", "[{\""}},
      {"{" + items + "," + metadata + "}", {awkward_name, "b", "9", "[{\""}},
      {R"({"metadata":{"resourceVersion":"9"},"items":[]})", {"9", ""}},
      {R"({"metadata":{"resourceVersion":"9"},"items":null})", {"9", ""}},
  };
  for (const auto& [body, expected] : cases) {
    for (const Strings& pieces : every_split(body)) {
      ASSERT_EQ(read_list(pieces), expected) << "after " << pieces.front();
    }
  }
}

TEST(ListStream, OneCutShortAnywhereNeverPassesForAWholeList) {
  const std::string body = R"({"metadata":{},"items":[)" + awkward + "," + awkward + "]}";
  for (std::size_t length = 0; length < body.size(); ++length) {
    EXPECT_THROW(read_list({body.substr(0, length)}), DecodeError) << length;
  }
}

TEST(ListStream, AnythingElseIsRefused) {
  for (const auto& row : kube::StringMap{
           {R"({"kind":"Status","code":200})", "the answer is not a list"},
           {"<html></html>", "malformed JSON: expected one complete object"},
           {R"({"items":[{}])", "the list was cut short"},
           {R"({"items":[7]})", "malformed JSON: expected an object"},
           {R"({"items":[{]})", "malformed JSON: the brackets do not match"},
           {R"({"items":[]}{"items":[]})", "malformed JSON: there is more after the object"},
           {R"({"items":[{"metadata":{"uid":7}}]})", "metadata.uid must be a string"},
       }) {
    EXPECT_EQ(error_from<DecodeError>([&] { read_list({row.first}); }), row.second);
  }
}

TEST(WatchStream, ReadsTheSameHoweverItIsSplit) {
  const std::string body = R"({"type":"ADDED","object":)" + awkward + R"(}
    {"object":{"metadata":{"name":"a"}},"type":"MODIFIED"}{"type":"DELETED","object":{"metadata":{"name":"a"}}}
    {"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"12"}}}
    {"type":"ERROR","object":{"kind":"Status","metadata":{},"status":"Failure","code":410}}
    {"type":"NOVEL","object":{}}
    {"type":"ADDED","object":{"metadata":{"name":"cut off"}})";
  const Strings expected{
      "stored " + awkward_name, "stored a", "deleted a", "bookmark 12", "error 410", "error "};
  for (const Strings& pieces : every_split(body)) {
    ASSERT_EQ(read_watch(pieces), expected) << "after " << pieces.front();
  }
}

TEST(WatchStream, HasLimits) {
  for (const auto& row : kube::StringMap{
           {"Bad Gateway", "malformed JSON: expected an object"},
           {R"({"object":)" + std::string(10'000, '['), "an object is nested too deeply"},
           {R"({"object":")" + std::string(16U << 20U, 'x'), "an object is larger than 16 MiB"},
       }) {
    EXPECT_EQ(error_from<DecodeError>([&] { read_watch({row.first}); }), row.second);
  }
}

TEST(Discovery, GivesEachKindAndEachStaleVersion) {
  std::string body = R"({"items":[
    {"metadata":{},"versions":[{"version":"v1","freshness":"Current","resources":[
      {"resource":"nodes","responseKind":{"group":"","kind":"Node"},"scope":"Cluster","shortNames":["no"],
       "verbs":["get","list","watch"],"subresources":[{"subresource":"proxy","responseKind":{"kind":"Proxy"}}]},
      {"resource":"bindings","responseKind":{"kind":"Binding"},"scope":"Namespaced","verbs":["create"]},
      {"resource":"only-subresources","responseKind":null}]}]},
    {"versions":[
      {"resources":[{"resource":"pods","responseKind":{"kind":"Usage"},"scope":"Namespaced","verbs":["list"]}],
       "version":"v2"},
      {"version":"v1","resources":[{"resource":"old","responseKind":{"kind":"Old"}}],"freshness":"Stale"}],
     "metadata":{"name":"a.io"}}],
    "kind":"APIGroupDiscoveryList"})";
  const codec::Discovered discovered = codec::decode_discovery(body);
  const std::vector<kube::Resource> expected{
      {"", "v1", "Node", "nodes", {"no"}, false},
      {.version = "v1", .kind = "Binding", .plural = "bindings", .listable = false, .watchable = false},
      {.group = "a.io", .version = "v2", .kind = "Usage", .plural = "pods", .watchable = false},
  };
  EXPECT_EQ(discovered.resources, expected);
  EXPECT_EQ(discovered.stale, Strings{"a.io/v1"});
}

TEST(Discovery, TheOlderFormatIsRefused) {
  std::string body = R"({"kind":"APIGroupList","groups":[]})";
  EXPECT_EQ(error_from<DecodeError>([&] { codec::decode_discovery(body); }),
            "it has no aggregated discovery, which takes Kubernetes 1.30 or later");
}

}  // namespace
}  // namespace ownerguard::test
