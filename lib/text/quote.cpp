#include "text/quote.hpp"

#include <fmt/format.h>

namespace ownerguard::text {

std::string quote(std::string_view untrusted) {
  constexpr std::size_t longest = 320;  // A label key: a 253-byte prefix and a 63-byte name.
  if (untrusted.size() > longest) {
    return fmt::format("{:?}...", untrusted.substr(0, longest));
  }
  return fmt::format("{:?}", untrusted);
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
