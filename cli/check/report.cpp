#include "check/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "admission/json_patch.hpp"
#include "output/formatting.hpp"
#include "output/terminal.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::check {

using policy::Action;

std::vector<Remark> remarks_on(const Result& result) {
  std::vector<Remark> remarks;
  const auto add_findings = [&](const std::vector<policy::Finding>& findings) {
    for (const policy::Finding& finding : findings) {
      remarks.push_back(
          {std::string(finding.rule->id), finding.action, result.line_of(finding), finding.message()});
    }
  };
  const auto add_warnings = [&](const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      remarks.push_back(
          {warning.substr(0, warning.find(':')), Action::warn, result.manifest->document.line, warning});
    }
  };
  add_findings(result.plan.removed);
  add_warnings(result.plan.warnings);  // They include the verdict's warnings about annotations.
  add_findings(result.verdict.findings);
  add_warnings(result.verdict.unchecked);
  if (result.verdict.failure) {
    add_warnings({policy::unchecked_warning(result.verdict.failure->reason)});
  }
  return remarks;
}

Report::Report(std::vector<Result> results, std::size_t skipped)
    : results_(std::move(results)), skipped_(skipped) {
  for (const Result& result : results_) {
    const auto remarks = remarks_on(result);
    denied_ += result.verdict.denied() ? 1 : 0;
    warned_ +=
        std::ranges::any_of(remarks, [](const Remark& remark) { return remark.action != Action::deny; }) ? 1
                                                                                                         : 0;
    patched_ += result.plan.changes() ? 1 : 0;
  }
}

std::string Report::table() const {
  std::string lines;
  for (const Result& result : results_) {
    const auto heading = [&](int line) {
      return fmt::format(
          "{}:{}: {}", text::one_line(result.manifest->file), line,
          output::styled(output::Style::bold, output::name_of(scan::Subject::of(result.object))));
    };
    if (result.plan.changes()) {
      lines += fmt::format("{} {}\n{}", output::styled(output::Style::green, "patch"),
                           heading(result.manifest->document.line), output::diff_of(result.plan));
    }
    for (const Remark& remark : remarks_on(result)) {
      lines +=
          fmt::format("{} {}\n    {}\n", output::label(remark.action), heading(remark.line), remark.message);
    }
  }
  return fmt::format("{}{}{}: {} denied, {} warned, {} patched.{}\n", lines, lines.empty() ? "" : "\n",
                     text::count_of(results_.size(), "object"), denied_, warned_, patched_,
                     skipped_ > 0 ? " Skipped " + text::count_of(skipped_, "other document") + "." : "");
}

std::string Report::json() const {
  using Json = nlohmann::ordered_json;
  Json results = Json::array();
  for (const Result& result : results_) {
    scan::Subject subject = scan::Subject::of(result.object);
    subject.uid.clear();
    Json& entry =
        results.emplace_back(Json{{"file", result.manifest->file},
                                  {"line", result.manifest->document.line},
                                  {"object", output::to_fields(subject)},
                                  {"allowed", !result.verdict.denied() && !result.verdict.failure},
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
  return output::print_json({{"results", std::move(results)}, {"summary", summary}});
}

}  // namespace ownerguard::check
