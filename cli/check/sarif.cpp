#include "check/sarif.hpp"

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "check/report.hpp"
#include "output/formatting.hpp"
#include "policy/rules/rules.hpp"

namespace ownerguard::check {
namespace {

using Json = nlohmann::ordered_json;

std::string_view summary_of(std::string_view id) {
  if (const auto* rule = std::ranges::find(policy::rules::all, id, &policy::Rule::id);
      rule != policy::rules::all.end()) {
    return (*rule)->summary;
  }
  if (id == "annotation") {
    return "An ownerguard.dev annotation has no effect.";
  }
  if (id == "patch") {
    return "The webhook would change the object's references.";
  }
  return id == "controller" ? "The declared controller needs attention."
                            : "The owner could not be looked up.";
}

Json location(const std::string& file, int line) {
  const std::string path = std::filesystem::path(file).lexically_normal().string();
  const std::string uri = (path.starts_with('/') ? "file://" : "") +
                          boost::urls::encode(path, boost::urls::unreserved_chars + "/");
  return {{"physicalLocation", {{"artifactLocation", {{"uri", uri}}}, {"region", {{"startLine", line}}}}}};
}

}  // namespace

std::string to_sarif(const std::vector<Result>& results) {
  Json entries = Json::array();
  std::set<std::string> ids;
  for (const Result& result : results) {
    const auto add = [&](std::string_view id, const char* level, int line, const std::string& message) {
      ids.emplace(id);
      entries.push_back(
          {{"ruleId", id},
           {"level", level},
           {"message", {{"text", output::name_of(scan::Subject::of(result.object)) + ": " + message}}},
           {"locations", Json::array({location(result.manifest->file, line)})}});
    };
    if (result.plan.changes()) {
      add("patch", "note", result.manifest->document.line,
          "would be patched: " + result.plan.summary() + ".");
    }
    for (const Remark& remark : remarks_on(result)) {
      add(remark.id, remark.action == policy::Action::deny ? "error" : "warning", remark.line,
          remark.message);
    }
  }
  Json rules = Json::array();
  for (const std::string& id : ids) {
    rules.push_back({{"id", id}, {"shortDescription", {{"text", summary_of(id)}}}});
  }
  const Json driver{{"name", "ownerguard"}, {"version", OWNERGUARD_VERSION}, {"rules", rules}};
  const Json run{{"tool", {{"driver", driver}}}, {"results", entries}};
  return output::print_json({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                             {"version", "2.1.0"},
                             {"runs", Json::array({run})}});
}

}  // namespace ownerguard::check
