#include "repair/report.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "output/formatting.hpp"
#include "output/terminal.hpp"
#include "scan/coverage.hpp"

namespace ownerguard::repair {
namespace {

using State = Repair::State;

struct StateLabel {
  State state;
  const char* name;
  output::Style style;
};

constexpr std::array<StateLabel, 4> labels{{
    {State::planned, "planned", output::Style::bold},
    {State::applied, "applied", output::Style::green},
    {State::failed, "failed", output::Style::red},
    {State::left, "left", output::Style::yellow},
}};

const StateLabel& label_of(State state) {
  return labels.at(static_cast<std::size_t>(state));
}

std::string outcome_of(const Repairs& repairs) {
  std::vector<std::string> counts;
  for (const auto& [state, name, style] : labels) {
    if (const std::size_t count = repairs.count(state); count > 0) {
      counts.push_back(fmt::format("{} {}", count, name));
    }
  }
  if (repairs.interrupted) {
    counts.emplace_back(counts.empty() ? "interrupted before any change" : "then interrupted");
  }
  if (counts.empty()) {
    return "nothing to do.";
  }
  return fmt::format("{}.{}", fmt::join(counts, ", "),
                     repairs.count(State::planned) > 0 ? " Nothing was changed: add --apply." : "");
}

}  // namespace

std::string to_table(const Repairs& repairs) {
  std::string lines;
  for (const Repair& repair : repairs.objects) {
    const StateLabel& state = label_of(repair.state);
    lines += fmt::format("{} {}\n{}", output::styled(state.style, state.name),
                         output::name_of(repair.subject), output::diff_of(repair.plan));
    for (const policy::Finding& fault : repair.plan.removed) {
      lines += "    " +
               output::styled(output::Style::faint,
                              fmt::format("{}: {}", fault.rule->id, fault.explanation.problem)) +
               '\n';
    }
    if (!repair.reason.empty()) {
      lines += "    " + repair.reason + '\n';
    }
  }
  return lines + (lines.empty() ? "" : "\n") + scan::closing_lines(repairs.coverage, outcome_of(repairs));
}

std::string to_json(const Repairs& repairs) {
  using Json = nlohmann::ordered_json;
  Json document{{"repairs", Json::array()}};
  for (const Repair& repair : repairs.objects) {
    document["repairs"].push_back(
        {{"object", output::to_fields(repair.subject)},
         {"state", label_of(repair.state).name},
         {"summary", repair.plan.summary()},
         {"patch", repair.patch.empty() ? Json::array() : Json::parse(repair.patch)},
         {"reason", repair.reason}});
  }
  scan::add_coverage(repairs.coverage, document);
  for (const auto& [state, name, style] : labels) {
    document["summary"][name] = repairs.count(state);
  }
  return output::print_json(document);
}

}  // namespace ownerguard::repair
