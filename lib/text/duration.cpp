#include "text/duration.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace ownerguard::text {

std::optional<std::chrono::milliseconds> parse_duration(std::string_view spelling) {
  using namespace std::chrono_literals;
  using Unit = std::pair<std::string_view, std::chrono::milliseconds>;
  static constexpr std::array units{Unit{"ms", 1ms}, Unit{"s", 1s}, Unit{"m", 1min}, Unit{"h", 1h},
                                    Unit{"d", 24h}};
  constexpr std::chrono::years longest{100};

  std::chrono::duration<double, std::milli> total{};
  do {
    double amount = 0;
    const auto [end, error] =
        std::from_chars(spelling.data(), spelling.data() + spelling.size(), amount, std::chars_format::fixed);
    spelling.remove_prefix(end - spelling.data());
    const auto* unit =
        std::ranges::find_if(units, [&](const Unit& u) { return spelling.starts_with(u.first); });
    if (error != std::errc() || unit == units.end() || !(amount >= 0)) {
      return std::nullopt;
    }
    spelling.remove_prefix(unit->first.size());
    total += amount * unit->second;
  } while (!spelling.empty());
  if (total > longest) {
    return std::nullopt;
  }
  return std::chrono::duration_cast<std::chrono::milliseconds>(total);
}

}  // namespace ownerguard::text
