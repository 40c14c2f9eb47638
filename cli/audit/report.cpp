#include "audit/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "output/formatting.hpp"
#include "output/terminal.hpp"
#include "scan/coverage.hpp"

namespace ownerguard::audit {

using policy::Action;

std::string to_table(const Report& report) {
  std::string lines;
  for (auto group = report.findings.begin(); group != report.findings.end(); lines += '\n') {
    const policy::Rule* rule = group->finding.rule;
    const auto end = std::find_if(group, report.findings.end(),
                                  [&](const Report::Found& found) { return found.finding.rule != rule; });
    lines += fmt::format("{} ({})\n", output::styled(output::Style::bold, rule->id), end - group);
    for (; group != end; ++group) {
      const policy::Explanation& text = group->finding.explanation;
      lines += fmt::format("  {0} {1}\n{2}{3}\n{2}{4}\n{2}{5}\n", output::label(group->finding.action),
                           output::name_of(group->subject), "        ", text.problem, text.consequence,
                           output::styled(output::Style::faint, text.fix));
    }
  }
  if (!report.unchecked.empty()) {
    lines += output::styled(output::Style::red, "Could not be checked") + '\n';
    for (const auto& [subject, message] : report.unchecked) {
      lines += fmt::format("  {}: {}\n", output::name_of(subject), message);
    }
    lines += '\n';
  }
  const std::string counts =
      fmt::format("{} deny, {} warn.", report.count(Action::deny), report.count(Action::warn));
  return lines + scan::closing_lines(report.coverage, report.findings.empty() ? "no findings." : counts);
}

std::string to_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json document{{"findings", Json::array()}, {"unchecked", Json::array()}};
  for (const auto& [subject, finding] : report.findings) {
    document["findings"].push_back({{"rule", finding.rule->id},
                                    {"action", policy::name_of(finding.action)},
                                    {"object", output::to_fields(subject)},
                                    {"problem", finding.explanation.problem},
                                    {"consequence", finding.explanation.consequence},
                                    {"fix", finding.explanation.fix}});
  }
  for (const auto& [subject, message] : report.unchecked) {
    document["unchecked"].push_back({{"object", output::to_fields(subject)}, {"message", message}});
  }
  scan::add_coverage(report.coverage, document);
  document["summary"].update({{"deny", report.count(Action::deny)}, {"warn", report.count(Action::warn)}});
  return output::print_json(document);
}

}  // namespace ownerguard::audit
