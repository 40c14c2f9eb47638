#include "output/repair_report.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "output/coverage.hpp"
#include "output/pieces.hpp"
#include "output/terminal.hpp"

namespace ownerguard::output {
namespace {

using State = audit::Repair::State;

struct StateLabel {
  State state;
  const char* name;
  Style style;
};

constexpr std::array<StateLabel, 4> labels{{
    {State::planned, "planned", Style::bold},
    {State::applied, "applied", Style::green},
    {State::failed, "failed", Style::red},
    {State::left, "left", Style::yellow},
}};

const StateLabel& label_of(State state) {
  return labels.at(static_cast<std::size_t>(state));
}

std::string outcome_of(const audit::Repairs& repairs) {
  std::vector<std::string> counts;
  for (const auto& [state, name, style] : labels) {
    if (const std::size_t count = repairs.count(state); count > 0) {
      counts.push_back(fmt::format("{} {}", count, name));
    }
  }
  if (counts.empty()) {
    return "nothing to do.";
  }
  return fmt::format("{}.{}", fmt::join(counts, ", "),
                     repairs.count(State::planned) > 0 ? " Nothing was changed: add --apply." : "");
}

}  // namespace

std::string to_table(const audit::Repairs& repairs) {
  std::string lines;
  for (const audit::Repair& repair : repairs.objects) {
    const StateLabel& state = label_of(repair.state);
    lines += fmt::format("{} {}\n{}", styled(state.style, state.name), name_of(repair.subject),
                         diff_of(repair.plan));
    for (const policy::Finding& fault : repair.plan.removed) {
      lines += "    " +
               styled(Style::faint, fmt::format("{}: {}", id_of(fault.rule), fault.explanation.problem)) +
               '\n';
    }
    if (!repair.reason.empty()) {
      lines += "    " + repair.reason + '\n';
    }
  }
  return lines + (lines.empty() ? "" : "\n") + closing_lines(repairs.coverage, outcome_of(repairs));
}

std::string to_json(const audit::Repairs& repairs) {
  using Json = nlohmann::ordered_json;
  Json document{{"repairs", Json::array()}};
  for (const audit::Repair& repair : repairs.objects) {
    document["repairs"].push_back(
        {{"object", to_fields(repair.subject)},
         {"state", label_of(repair.state).name},
         {"summary", repair.plan.summary()},
         {"patch", repair.patch.empty() ? Json::array() : Json::parse(repair.patch)},
         {"reason", repair.reason}});
  }
  add_coverage(repairs.coverage, document);
  for (const auto& [state, name, style] : labels) {
    document["summary"][name] = repairs.count(state);
  }
  return print_json(document);
}

}  // namespace ownerguard::output
