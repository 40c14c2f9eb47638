#include "output/check_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "admission/json_patch.hpp"
#include "output/pieces.hpp"
#include "output/terminal.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::output {

using policy::Action;

std::vector<Remark> remarks_on(const check::Result& result) {
  std::vector<Remark> remarks;
  const auto add_findings = [&](const std::vector<policy::Finding>& findings) {
    for (const policy::Finding& finding : findings) {
      remarks.push_back({id_of(finding.rule), finding.action, result.line_of(finding), finding.message()});
    }
  };
  const auto add_warnings = [&](std::string_view id, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      remarks.push_back({id, Action::warn, result.manifest->document.line, warning});
    }
  };
  add_findings(result.plan.removed);
  add_warnings("controller", result.plan.warnings);
  add_findings(result.verdict.findings);
  add_warnings("unchecked-owner", result.verdict.notes);
  if (!result.undecided().empty()) {
    add_warnings("unchecked-owner", {policy::unchecked_note(result.undecided())});
  }
  return remarks;
}

CheckReport::CheckReport(std::vector<check::Result> results, std::size_t skipped)
    : results_(std::move(results)), skipped_(skipped) {
  for (const check::Result& result : results_) {
    const auto remarks = remarks_on(result);
    denied_ += result.verdict.denied() ? 1 : 0;
    warned_ +=
        std::ranges::any_of(remarks, [](const Remark& remark) { return remark.action != Action::deny; }) ? 1
                                                                                                         : 0;
    patched_ += result.plan.changes() ? 1 : 0;
  }
}

std::string CheckReport::table() const {
  std::string lines;
  for (const check::Result& result : results_) {
    const auto heading = [&](int line) {
      return fmt::format("{}:{}: {}", text::one_line(result.manifest->file), line,
                         styled(Style::bold, name_of(audit::Subject::of(result.object))));
    };
    if (result.plan.changes()) {
      lines += fmt::format("{} {}\n{}", styled(Style::green, "patch"),
                           heading(result.manifest->document.line), diff_of(result.plan));
    }
    for (const Remark& remark : remarks_on(result)) {
      lines += fmt::format("{} {}\n    {}\n", label(remark.action), heading(remark.line), remark.message);
    }
  }
  return fmt::format("{}{}{}: {} denied, {} warned, {} patched.{}\n", lines, lines.empty() ? "" : "\n",
                     text::count_of(results_.size(), "object"), denied_, warned_, patched_,
                     skipped_ > 0 ? " Skipped " + text::count_of(skipped_, "other document") + "." : "");
}

std::string CheckReport::json() const {
  using Json = nlohmann::ordered_json;
  Json results = Json::array();
  for (const check::Result& result : results_) {
    audit::Subject subject = audit::Subject::of(result.object);
    subject.uid.clear();
    Json& entry =
        results.emplace_back(Json{{"file", result.manifest->file},
                                  {"line", result.manifest->document.line},
                                  {"object", to_fields(subject)},
                                  {"allowed", !result.verdict.denied() && result.undecided().empty()},
                                  {"denials", Json::array()},
                                  {"warnings", Json::array()},
                                  {"patch", Json(admission::to_json_patch(result.plan, result.object))}});
    for (const Remark& remark : remarks_on(result)) {
      entry[remark.action == Action::deny ? "denials" : "warnings"].push_back(remark.message);
    }
  }
  const Json summary{{"objects", results_.size()},
                     {"denied", denied_},
                     {"warned", warned_},
                     {"patched", patched_},
                     {"skipped", skipped_}};
  return print_json({{"results", std::move(results)}, {"summary", summary}});
}

}  // namespace ownerguard::output
