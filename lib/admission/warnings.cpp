#include "admission/warnings.hpp"

#include <fmt/core.h>

#include "text/words.hpp"

namespace ownerguard::admission {
namespace {

/// The API server may cut a line at 256 characters.
constexpr std::size_t longest_line = 250;

/// Both of our hooks can warn of one write, and so can others.
constexpr std::size_t most_characters = 1800;

/// `continuation` starts every line but the first.
std::vector<std::string> split(std::string_view message, const std::string& continuation) {
  std::vector<std::string> lines;
  std::string lead;
  while (lead.size() + message.size() > longest_line) {
    const std::string_view head = message.substr(0, longest_line - lead.size());
    const auto sentence_end = head.rfind(". ");
    std::size_t cut = sentence_end != std::string_view::npos ? sentence_end + 1 : head.rfind(' ');
    if (cut == std::string_view::npos || cut == 0) {
      cut = head.size();
    }
    lines.push_back(lead + std::string(head.substr(0, cut)));
    message.remove_prefix(cut + (message[cut] == ' ' ? 1 : 0));
    lead = continuation;
  }
  lines.push_back(lead + std::string(message));
  return lines;
}

}  // namespace

std::vector<std::string> fit_warnings(const std::vector<std::string>& messages, std::string_view noun) {
  std::vector<std::string> lines;
  std::size_t characters = 0;
  for (std::size_t sent = 0; sent < messages.size(); ++sent) {
    characters += messages[sent].size();
    if (characters > most_characters && sent > 0) {
      lines.push_back("and " + text::count_of(messages.size() - sent, fmt::format("more {}", noun)));
      break;
    }
    // Messages often end alike, so each one's continuation carries its number.
    for (std::string& line : split(messages[sent], sent == 0 ? "... " : fmt::format("... ({}) ", sent + 1))) {
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace ownerguard::admission
