#include <gtest/gtest.h>

#include "files/documents.hpp"
#include "policy/rules/rules.hpp"
#include "unit/checks.hpp"
#include "unit/policies.hpp"

namespace ownerguard::test {
namespace {

using files::Node;
using policy::Action;
using Method = policy::ControllerRule::Method;

std::string refusal_of(const std::string& yaml) {
  return error_from<files::FileError>([&] { policy_of(yaml); });
}

std::vector<Node> parse(const std::string& text) {
  return files::parse_documents(text, "policy.yaml");
}

TEST(PolicyFile, AnEmptyOneIsTheDefaultPolicy) {
  for (const char* yaml : {"", "# nothing\n", "---\n", "{}", "actions:\nexceptions:\ncontrollers:\n"}) {
    const policy::Policy policy = policy_of(yaml);
    std::string actions;
    for (const policy::Rule* rule : policy::rules::all) {
      actions.append(name_of(policy.actions_for({}).of(*rule))).append(" ");
    }
    EXPECT_EQ(actions, "deny deny deny deny warn warn warn warn warn ") << yaml;
    EXPECT_TRUE(policy.exceptions.empty() && policy.controllers.empty()) << yaml;
  }
}

TEST(PolicyFile, EveryKeyIsRead) {
  const policy::Policy policy = policy_of(R"(
actions: {namespaced-owner: warn}
exceptions:
  - match: {resources: [secrets], namespaces: [a], names: [b], users: [c], groups: [d],
            labels: {e: 1}, annotations: {f: "*"}}
    actions: {missing-owner: strip}
controllers:
  - {name: one, match: {resources: [secrets]}, owner: "Kibana.k8s.elastic.co/{name}-kb", replace: true}
  - {name: two, match: {resources: [deployments.apps]}, promote: Operator}
  - {name: three, match: {}, inherit: true}
)");
  EXPECT_EQ(policy.actions.at(&policy::rules::namespaced_owner), Action::warn);
  const auto& [match, actions] = policy.exceptions.at(0);
  EXPECT_EQ(actions.at(&policy::rules::missing_owner), Action::strip);
  EXPECT_EQ((std::vector{match.resources, match.namespaces, match.names, match.users, match.groups}),
            (std::vector<Strings>{{"secrets"}, {"a"}, {"b"}, {"c"}, {"d"}}));
  EXPECT_EQ(match.labels, (kube::StringMap{{"e", "1"}}));
  EXPECT_EQ(match.annotations, (kube::StringMap{{"f", "*"}}));

  const auto outline = [&](std::size_t position) {
    const policy::ControllerRule& rule = policy.controllers.at(position);
    return std::tuple(rule.name, rule.method, rule.kind, rule.replace);
  };
  EXPECT_EQ(outline(0), std::tuple("one", Method::owner, "Kibana.k8s.elastic.co", true));
  EXPECT_EQ(outline(1), std::tuple("two", Method::promote, "Operator", false));
  EXPECT_EQ(outline(2), std::tuple("three", Method::inherit, "", false));
  EXPECT_EQ(policy.controllers[0].owner_name.expand({.name = "logs"}), "logs-kb");
}

TEST(PolicyFile, AnErrorGivesTheLineTheKeyAndTheNearestSpelling) {
  for (const auto& [yaml, error] : kube::StringMap{
           {"\nactons: {}", R"(2: actons: unknown key "actons"; did you mean "actions"?)"},
           {"actions:\n  self_owner: warn",
            R"(2: actions.self_owner: unknown rule "self_owner"; did you mean "self-owner"?)"},
           {"{\n\n\"actions\": {\"self-owner\": \"Warn\"}}",
            R"(3: actions.self-owner: unknown action "Warn"; did you mean "warn"?)"},
           {"actions: {contested-object: strip}",
            "1: actions.contested-object: contested-object does not take the action strip; use one of deny, "
            "warn, ignore"},
           {"annotatedResources: ['*']", "1: annotatedResources[0]: must name one resource, with no *"},
           {"actions: {self-owner: [warn]}", "1: actions.self-owner: must be a string"},
           {"[a]", "1: the file: must be a map of keys to values"},
           {"controllers: {}", "1: controllers: must be a list"},
           {"exceptions:\n- match: {}", R"(2: exceptions[0]: the key "actions" is missing)"},
           {"actions: {}\n---\nactions: {}", "3: a policy is one YAML document, and a second begins here"},
           {"controllers:\n- {name: a, match: {}, inherit: true}\n- {name: a, match: {}, inherit: true}",
            R"(3: controllers[1]: an earlier entry already has the name "a")"},
       }) {
    EXPECT_EQ(refusal_of(yaml), "policy.yaml:" + error);
  }
}

TEST(PolicyFile, AMatchThatCouldNotBeMeantIsRefused) {
  const std::string hint = "? Write plural.group, in lower case";
  for (
      const auto& [match, error] : kube::StringMap{
          {"null", ": must be a map; write {} to match everything"},
          {"{name: [a]}", R"(.name: unknown key "name"; did you mean "names"?)"},
          {"{names: a}", ".names: must be a list"},
          {"{names: []}", ".names: an empty list would match nothing; leave the key out to match everything"},
          {"{names: ['']}", ".names[0]: must not be empty"},
          {"{labels: null}", ".labels: must be a map of keys to globs"},
          {"{resources: [Secret]}",
           R"(.resources[0]: unknown resource "Secret"; did you mean "secrets")" + hint},
          {"{resources: [ingress.networking.k8s.io]}",
           R"(.resources[0]: unknown resource "ingress.networking.k8s.io"; did you mean "ingresses.networking.k8s.io")" +
               hint},
          {"{resources: [jobs]}",
           R"(.resources[0]: unknown resource "jobs"; did you mean "jobs.batch")" + hint},
      }) {
    EXPECT_EQ(refusal_of("exceptions: [{actions: {}, match: " + match + "}]"),
              "policy.yaml:1: exceptions[0].match" + error);
  }
}

TEST(PolicyFile, AControllerRuleThatCouldNotWorkIsRefused) {
  const std::string endless = ": a workload's controller would create replacements without end";
  for (const auto& [keys, error] : kube::StringMap{
           {"match: {}", ": needs exactly one of owner, promote and inherit"},
           {"match: {}, owner: A/b, promote: A", ": needs exactly one of owner, promote and inherit"},
           {"match: {}, owner: A", ".owner: must be Kind[.group]/name"},
           {"match: {}, owner: 'A/{name'", ".owner: the braces of a placeholder do not pair up"},
           {"match: {}, promote: A/b", ".promote: must be Kind[.group]"},
           {"match: {}, inherit: false", ".inherit: must be true; remove the entry to turn it off"},
           {"match: {}, inherit: 'true'", ".inherit: must be true or false"},
           {"match: {}, promote: A, replace: true", ".replace: promote never replaces a controller"},
           {"match: {}, owner: A/b, replace: true", ".replace: cannot be used on pods" + endless},
           {"match: {resources: ['*.batch']}, owner: A/b, replace: true",
            ".replace: cannot be used on jobs.batch" + endless},
       }) {
    EXPECT_EQ(refusal_of("controllers: [{name: r, " + keys + "}]"), "policy.yaml:1: controllers[0]" + error);
  }
}

TEST(Documents, YamlAndJsonGiveTheSameValuesAndLines) {
  for (const char* text :
       {"a: x\nb: y\n---\n---\nb: z", "{a: x,\n b: y}\n---\n\n{b: z}",
        "{\"a\": \"x\",\n\"b\": \"y\"}\n\n\n{\"b\": \"z\"}", "a: x\rb: y\r\n---\r# c\rb: z"}) {
    SCOPED_TRACE(text);
    Strings found;
    for (const Node& document : parse(text)) {
      found.push_back(document["b"].text + " on " + std::to_string(document["b"].line));
    }
    EXPECT_EQ(found, (Strings{"y on 2", "z on 5"}));
  }
}

TEST(Documents, AMergeKeyFillsOnlyWhatIsNotGiven) {
  const Node merged = parse("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}").at(0)["z"];
  EXPECT_EQ(merged["a"].text + merged["b"].text + merged["c"].text, "312");
  EXPECT_EQ(merged.children.size(), 3U);
}

TEST(Documents, BadOnesAreRefusedWithoutQuotingAValue) {
  const std::string too_deep = "1: the nesting is deeper than the limit of 200 levels";
  std::string bomb = "[&a0 secret";
  for (int level = 1; level < 40; ++level) {
    const std::string previous = "*a" + std::to_string(level - 1);
    bomb.append(", &a" + std::to_string(level)).append(" [" + previous).append(", " + previous + "]");
  }
  for (const auto& [text, error] : kube::StringMap{
           {"a: 1\nb: 2\na: secret", R"(3: duplicate key "a"; it is already on line 1)"},
           {"{\"a\": 1,\n\"a\": 2}", R"(2: duplicate key "a"; it is already on line 1)"},
           {"a:\n\tb: secret", "2: invalid YAML: indent with spaces, not tabs"},
           {R"(a: "\qsecret")", "1: invalid YAML: unknown escape character"},
           {"a: {{ secret }}", "1: a key must be a string; is this a template that has not been rendered?"},
           {"a: &a [*a]", "1: this alias is inside the value that it refers to"},
           {"<<: secret", "1: the merge key << takes a map, or a list of maps"},
           {",", "1: this is not valid YAML or JSON"},
           {std::string(201, '[') + std::string(201, ']'), too_deep},
           {"{\"a\":" + std::string(100'000, '['), too_deep},
           {bomb + "]",
            "1: aliases expand past the limit of 200 levels, or of 16 MiB and ten times the file's size"},
       }) {
    EXPECT_EQ(refusal_of(text), "policy.yaml:" + error);
  }
  EXPECT_EQ(parse(std::string(200, '[') + std::string(200, ']')).size(), 1U);
}

}  // namespace
}  // namespace ownerguard::test
