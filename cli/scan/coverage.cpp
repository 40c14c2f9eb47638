#include "scan/coverage.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "output/terminal.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::scan {

std::string closing_lines(const Coverage& coverage, std::string_view outcome) {
  std::string lines;
  if (!coverage.unread.empty()) {
    lines += output::styled(output::Style::red, "Could not be read") + '\n';
    for (const Unread& unread : coverage.unread) {
      lines += fmt::format("  {}: {}\n", text::bare(unread.resource), text::one_line(unread.reason));
    }
    lines += '\n';
  }
  return lines + fmt::format("{} of {}: {}\n", text::count_of(coverage.objects, "object"),
                             text::count_of(coverage.kinds, "kind"), outcome);
}

void add_coverage(const Coverage& coverage, nlohmann::ordered_json& report) {
  report["unread"] = nlohmann::ordered_json::array();
  for (const Unread& unread : coverage.unread) {
    report["unread"].push_back({{"resource", unread.resource}, {"reason", unread.reason}});
  }
  report["summary"] = {{"objects", coverage.objects}, {"kinds", coverage.kinds}};
}

void require_complete(const Coverage& coverage) {
  if (!coverage.unread.empty()) {
    const std::size_t others = coverage.unread.size() - 1;
    throw std::runtime_error(fmt::format("the run is incomplete: {}{} could not be read",
                                         coverage.unread.front().resource,
                                         others > 0 ? " and " + text::count_of(others, "other") : ""));
  }
}

}  // namespace ownerguard::scan
