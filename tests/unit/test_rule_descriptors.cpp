// Every rule in the list has a fixture here and a line in the docs.

#include <gtest/gtest.h>

#include <sstream>

#include "policy/audit.hpp"
#include "policy/rules/rules.hpp"
#include "policy/validation.hpp"
#include "text/file.hpp"
#include "unit/checks.hpp"
#include "unit/policies.hpp"

namespace ownerguard::test {
namespace {

using policy::Rule;

/// For each rule, a write that breaks it and no other.
std::map<std::string_view, policy::Write> fixtures() {
  policy::Write second_claim = update("settings", "settings other");
  second_claim.content.keys = {"data"};
  return {
      {"cross-namespace-owner", create("far")},
      {"namespaced-owner", at_cluster_scope(create("settings"))},
      {"missing-owner", create("gone")},
      {"self-owner", create("v1:Secret:copy")},
      {"unresolvable-owner", create("x.io/v1:Gadget:g")},
      {"duplicate-owner", create("settings settings!")},
      {"contested-object", second_claim},
      {"missing-controller", update("", "", wants("ConfigMap/settings"))},
      {"wrong-controller", update("other*", "other*", wants("ConfigMap/settings"))},
  };
}

std::vector<policy::Finding> findings_under(const std::string& yaml, const Rule& rule) {
  const policy::Write write = fixtures().at(rule.id);
  World world;
  return rule.check.is<policy::ControllerCheck>()
             ? policy::audit(policy_of(yaml), write, world).verdict.findings
             : validate(policy_of(yaml), write, world).findings;
}

TEST(RuleDescriptors, EachHasAFixtureThatBreaksItAlone) {
  EXPECT_EQ(fixtures().size(), policy::rules::all.size());
  for (const Rule* rule : policy::rules::all) {
    SCOPED_TRACE(rule->id);
    ASSERT_TRUE(fixtures().contains(rule->id)) << "add a fixture for this rule";
    const auto findings = findings_under("", *rule);
    ASSERT_EQ(findings.size(), 1U) << outline_of(findings);
    EXPECT_EQ(findings.front().rule, rule);
    EXPECT_EQ(findings.front().action, rule->default_action);
    EXPECT_EQ(outline_of(findings_under("actions: {" + std::string(rule->id) + ": ignore}", *rule)), "");
  }
}

TEST(RuleDescriptors, EachTakesItsDefaultActionAndStripsOnlyAnEntry) {
  for (const Rule* rule : policy::rules::all) {
    EXPECT_TRUE(rule->allows(rule->default_action)) << rule->id;
    EXPECT_TRUE(!rule->allows(policy::Action::strip) || rule->check.is<policy::EntryCheck>()) << rule->id;
  }
}

TEST(RuleDescriptors, EachHasALineInTheDocsWithItsDefault) {
  for (const Rule* rule : policy::rules::all) {
    std::istringstream page(text::read_file(RULES_PAGE));
    std::string line;
    while (std::getline(page, line) && !line.starts_with("| `" + std::string(rule->id) + "` |")) {
    }
    EXPECT_TRUE(page && line.ends_with("| " + std::string(name_of(rule->default_action)) + " |"))
        << "docs/rules.md needs a row for " << rule->id << " that ends with its default action";
  }
}

}  // namespace
}  // namespace ownerguard::test
