#include "kube/names.hpp"

#include <algorithm>

#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::kube {
namespace {

constexpr std::size_t longest_name = 253;

bool is_lower_alphanumeric(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

}  // namespace

GroupVersion split_api_version(std::string_view api_version) {
  const auto slash = api_version.find('/');
  if (slash == std::string_view::npos) {
    return {.version = api_version};
  }
  return {.group = api_version.substr(0, slash), .version = api_version.substr(slash + 1)};
}

KindSpelling::KindSpelling(std::string_view spelling)
    : word(spelling.substr(0, spelling.find('.'))),
      group(spelling.substr(std::min(word.size() + 1, spelling.size()))) {}

bool is_kind_spelling(std::string_view spelling) {
  return is_subdomain(text::lower_case(spelling));
}

bool is_spelling_of(std::string_view spelling, const OwnerReference& reference) {
  const std::string lowered = text::lower_case(spelling);
  const KindSpelling parts(lowered);
  return (parts.word == text::lower_case(reference.kind) || parts.word == guess_plural(reference.kind)) &&
         (parts.group.empty() || parts.group == split_api_version(reference.api_version).group);
}

bool is_possible_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find_first_of("/%") == std::string_view::npos;
}

bool is_subdomain(std::string_view name) {
  return !name.empty() && name.size() <= longest_name && is_lower_alphanumeric(name.front()) &&
         is_lower_alphanumeric(name.back()) && std::ranges::all_of(name, [](char letter) {
           return is_lower_alphanumeric(letter) || letter == '-' || letter == '.';
         });
}

std::string guess_plural(std::string_view kind) {
  std::string word = text::lower_case(kind);
  if (word == "endpoints") {
    return word;
  }
  if (word.ends_with('s') || word.ends_with('x') || word.ends_with("ch") || word.ends_with("sh")) {
    return word + "es";
  }
  if (word.ends_with('y') && !word.ends_with("ay") && !word.ends_with("ey") && !word.ends_with("oy")) {
    return word.substr(0, word.size() - 1) + "ies";
  }
  return word + "s";
}

std::string describe(std::string_view kind, std::string_view name) {
  return text::bare(kind) + " " + text::quote(name);
}

}  // namespace ownerguard::kube
