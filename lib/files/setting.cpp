#include "files/setting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::files {

void Setting::fail(std::string_view problem) const {
  throw FileError(*file_, node_->line, fmt::format("{}: {}", path_.empty() ? "the file" : path_, problem));
}

std::vector<Setting> Setting::members() const {
  if (node_->type != Node::Type::map && !is_null()) {
    fail("must be a map of keys to values");
  }
  std::vector<Setting> members;
  members.reserve(node_->children.size());
  for (const Node& child : node_->children) {
    members.emplace_back(child, *file_, (path_.empty() ? "" : path_ + ".") + text::bare(child.key));
  }
  return members;
}

std::vector<Setting> Setting::elements() const {
  if (node_->type != Node::Type::list && !is_null()) {
    fail("must be a list");
  }
  std::vector<Setting> elements;
  elements.reserve(node_->children.size());
  for (const Node& child : node_->children) {
    elements.emplace_back(child, *file_, fmt::format("{}[{}]", path_, elements.size()));
  }
  return elements;
}

const std::string& Setting::text() const {
  if (!node_->is_scalar()) {
    fail("must be a string");
  }
  return node_->text;
}

bool Setting::flag() const {
  const auto value = node_->as_bool();
  if (!value) {
    fail("must be true or false");
  }
  return *value;
}

std::size_t Setting::key_among(std::span<const std::string_view> valid, std::string_view noun) const {
  return position_among(key(), valid, noun);
}

std::size_t Setting::value_among(std::span<const std::string_view> valid, std::string_view noun) const {
  return position_among(text(), valid, noun);
}

std::size_t Setting::position_among(std::string_view word, std::span<const std::string_view> valid,
                                    std::string_view noun) const {
  const auto found = std::ranges::find(valid, word);
  if (found == valid.end()) {
    fail(fmt::format("unknown {} {}; did you mean \"{}\"?", noun, text::quote(word),
                     text::nearest_spelling(word, valid)));
  }
  return found - valid.begin();
}

}  // namespace ownerguard::files
