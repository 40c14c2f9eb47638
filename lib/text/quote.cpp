#include "text/quote.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ownerguard::text {

bool needs_no_escaping(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char letter) { return letter >= '#' && letter <= 'z' && letter != '\\'; });
}

std::string quote(std::string_view untrusted) {
  constexpr std::size_t longest = 320;  // A label key: a 253-byte prefix and a 63-byte name.
  const std::string_view shown = untrusted.substr(0, longest);
  const std::string_view more = untrusted.size() > longest ? "..." : "";
  // fmt looks up every character in Unicode's tables, which names almost never need.
  return needs_no_escaping(shown) ? fmt::format("\"{}\"{}", shown, more) : fmt::format("{:?}{}", shown, more);
}

std::string bare(std::string_view untrusted) {
  std::string quoted = quote(untrusted);
  quoted.erase(quoted.rfind('"'), 1);
  return quoted.substr(1);
}

std::string one_line(std::string_view sentence) {
  const std::string escaped = fmt::format("{:?}", sentence);
  std::string line;
  for (std::size_t i = 1; i + 1 < escaped.size(); ++i) {
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) {
      ++i;
    }
    line += escaped[i];
  }
  return line;
}

}  // namespace ownerguard::text
