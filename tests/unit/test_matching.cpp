// From what people write to what it means: kinds, `match` blocks and the placeholders in owners' names.

#include <gtest/gtest.h>

#include "kube/catalog.hpp"
#include "kube/names.hpp"
#include "policy/spec/match.hpp"
#include "policy/spec/name_template.hpp"
#include "unit/checks.hpp"

namespace ownerguard::test {
namespace {

using policy::Match;
using policy::NameTemplate;

kube::Catalog served() {
  kube::Catalog catalog;
  for (const kube::Resource& resource : std::vector<kube::Resource>{
           {"serving.knative.dev", "v1", "Service", "services"},
           {"", "v1", "Service", "services", {"svc"}},
           {"events.k8s.io", "v1", "Event", "events"},
           {"", "v1", "Event", "events"},
           {"apps", "v1", "Deployment", "deployments"},
           {"a.io", "v2", "Widget", "widgets"},
           {"a.io", "v1", "Widget", "widgets"},
           {"a.io", "v1", "Widget", "widgets"},
           {"b.io", "v1", "Widget", "widgets"},
       }) {
    catalog.add(resource);
  }
  return catalog;
}

std::string spelling_of(const kube::Resource* resource) {
  return resource == nullptr ? "" : resource->api_version() + " " + resource->kind;
}

TEST(Catalog, FindsWhatTheCollectorFindsAndSuggestsTheRest) {
  const kube::Catalog catalog = served();
  const std::vector<std::tuple<const char*, const char*, bool, const char*>> cases{
      {"v1", "Service", true, "v1 Service"},
      {"v1", "service", true, "v1 Service"},
      {"a.io/v1", "Widget", true, "a.io/v1 Widget"},
      {"v1", "SERVICE", false, "v1 Service"},
      {"v1", "services", false, "v1 Service"},
      {"core/v1", "Service", false, "v1 Service"},
      {"v1", "Deployment", false, "apps/v1 Deployment"},
      {"extensions/v1beta1", "Deployment", false, "apps/v1 Deployment"},
      {"a.io/v3", "Widget", false, "a.io/v2 Widget"},
      {"b.io", "Widget", false, "b.io/v1 Widget"},
      {"v1", "Widget", false, ""},
      {"v1", "Gadget", false, ""},
  };
  for (const auto& [api_version, kind, is_served, meant] : cases) {
    SCOPED_TRACE(std::string(api_version) + " " + kind);
    EXPECT_EQ(spelling_of(catalog.find(api_version, kind)), is_served ? meant : "");
    if (!is_served) {
      EXPECT_EQ(spelling_of(catalog.suggest(api_version, kind)), meant);
    }
  }
}

TEST(Catalog, ResolvesKindsAsPeopleTypeThem) {
  const kube::Catalog catalog = served();
  for (const auto& [spelling, expected] : std::map<std::string, Strings>{
           {"Service", {"v1 Service"}},
           {"svc", {"v1 Service"}},
           {"Event", {"v1 Event"}},
           {"DEPLOYMENTS", {"apps/v1 Deployment"}},
           {"services.Serving.knative.dev", {"serving.knative.dev/v1 Service"}},
           {"Widget", {"a.io/v2 Widget", "b.io/v1 Widget"}},
           {"Deployment.batch", {}},
       }) {
    Strings found;
    for (const kube::Resource* resource : catalog.resolve(spelling)) {
      found.push_back(spelling_of(resource));
    }
    EXPECT_EQ(found, expected) << spelling;
  }
}

TEST(Catalog, KeepsEachVersionOnceAndNotesStaleGroups) {
  kube::Catalog catalog = served();
  EXPECT_EQ(catalog.all().size(), 8U);
  EXPECT_EQ(catalog.preferred().size(), 7U);
  catalog.mark_stale("metrics.k8s.io/v1beta1");
  EXPECT_TRUE(catalog.is_stale_group("metrics.k8s.io"));
  EXPECT_FALSE(catalog.is_stale_group("apps"));
}

TEST(Catalog, PluralsAreGuessedWhereThereIsNoDiscovery) {
  for (const auto& [kind, plural] : kube::StringMap{{"Pod", "pods"},
                                                    {"Ingress", "ingresses"},
                                                    {"NetworkPolicy", "networkpolicies"},
                                                    {"Gateway", "gateways"},
                                                    {"Elasticsearch", "elasticsearches"},
                                                    {"Endpoints", "endpoints"}}) {
    EXPECT_EQ(kube::guess_plural(kind), plural);
  }
}

const kube::Object web{
    .ns = "team-a", .name = "web", .labels = {{"app", "shop"}, {"flag", ""}}, .annotations = {{"a/b", "c"}}};

TEST(Match, EveryKeyMustMatchAndAnyGlobMay) {
  const kube::User user{.name = "system:serviceaccount:velero:velero", .groups = {"dev", "ops"}};
  const std::vector<std::pair<Match, Match>> covering_and_not{
      {{}, {.resources = {"deployments"}}},
      {{.resources = {"secrets", "*.apps"}}, {.resources = {"secrets"}}},
      {{.namespaces = {"team-*"}}, {.namespaces = {"team"}}},
      {{.names = {"db", "web"}}, {.names = {"db"}}},
      {{.labels = {{"app", "s*"}, {"flag", "*"}}}, {.labels = {{"app", "shop"}, {"absent", "*"}}}},
      {{.annotations = {{"a/b", "c"}}}, {.annotations = {{"app", "*"}}}},
      {{.users = {"system:serviceaccount:velero:*"}}, {.users = {"ops"}}},
      {{.groups = {"qa", "op*"}}, {.groups = {"qa"}}},
      {{.names = {"web"}, .groups = {"dev"}}, {.names = {"web"}, .groups = {"qa"}}},
  };
  int row = 0;
  for (const auto& [covering, missing] : covering_and_not) {
    SCOPED_TRACE(row++);
    EXPECT_TRUE(covering.covers_object("deployments.apps", web) && covering.covers_writer(user));
    EXPECT_FALSE(missing.covers_object("deployments.apps", web) && missing.covers_writer(user));
  }
}

TEST(Match, NoGlobMatchesWhatIsNotThere) {
  for (const Match& match : {Match{.namespaces = {"*"}}, Match{.users = {"*"}}, Match{.groups = {"*"}}}) {
    EXPECT_FALSE(match.covers_object("nodes", {.name = "n"}) && match.covers_writer({}));
  }
}

TEST(Match, GenerateNameStandsInUntilThereIsAName) {
  const Match match{.names = {"web-*"}};
  EXPECT_TRUE(match.covers_object("pods", {.generate_name = "web-"}));
  EXPECT_FALSE(match.covers_object("pods", {.name = "db", .generate_name = "web-"}));
}

TEST(NameTemplate, TakesItsValuesFromTheObject) {
  EXPECT_EQ(NameTemplate("fixed").expand(web), "fixed");
  EXPECT_EQ(NameTemplate("{name}-{label:app}{annotation:a/b}.x").expand(web), "web-shopc.x");
  EXPECT_FALSE(NameTemplate("x-{label:absent}").expand(web));
  EXPECT_FALSE(NameTemplate("{annotation:app}").expand(web));
  EXPECT_FALSE(NameTemplate("{name}").expand({.generate_name = "web-"}));
}

TEST(NameTemplate, SaysWhatIsWrongWithIt) {
  const std::string unpaired = "the braces of a placeholder do not pair up";
  const std::string impossible = "no object can have this name; write Kind[.group]/name, with no namespace";
  for (const auto& row : kube::StringMap{
           {"{name", unpaired},
           {"name}", unpaired},
           {"{{name}}", unpaired},
           {"{nmae}", "unknown placeholder {nmae}; did you mean {name}?"},
           {"{labels:a}", "unknown placeholder {labels:a}; did you mean {label:KEY}?"},
           {"{label:}", "unknown placeholder {label:}; did you mean {label:KEY}?"},
           {"", impossible},
           {"team-a/{name}", impossible},
       }) {
    EXPECT_EQ(error_from<std::invalid_argument>([&] { return NameTemplate(row.first); }), row.second);
  }
}

}  // namespace
}  // namespace ownerguard::test
