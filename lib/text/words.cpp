#include "text/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace ownerguard::text {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitution = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substitution, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view word) {
  std::string lowered(word);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lowered;
}

bool matches_glob(std::string_view pattern, std::string_view word) {
  const auto first_star = pattern.find('*');
  if (first_star == std::string_view::npos) {
    return pattern == word;
  }
  if (!word.starts_with(pattern.substr(0, first_star))) {
    return false;
  }
  word.remove_prefix(first_star);
  pattern.remove_prefix(first_star + 1);
  for (auto star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
    const auto found = word.find(pattern.substr(0, star));
    if (found == std::string_view::npos) {
      return false;
    }
    word.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return word.ends_with(pattern);
}

std::string_view nearest_spelling(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string lowered = lower_case(word);
  return *std::ranges::min_element(
      candidates, {}, [&](std::string_view candidate) { return edit_distance(lowered, candidate); });
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ownerguard::text
