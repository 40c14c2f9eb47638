#include "policy/spec/name_template.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "kube/names.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::policy {

NameTemplate::NameTemplate(std::string_view spelling) {
  while (!spelling.empty()) {
    const std::string_view literal = spelling.substr(0, spelling.find_first_of("{}"));
    if (!literal.empty()) {
      parts_.push_back({Source::literal, std::string(literal)});
      spelling.remove_prefix(literal.size());
      continue;
    }
    const auto close = spelling.find_first_of("{}", 1);
    if (spelling.front() != '{' || close == std::string_view::npos || spelling[close] != '}') {
      throw std::invalid_argument("the braces of a placeholder do not pair up");
    }
    parts_.push_back(parse_placeholder(spelling.substr(1, close - 1)));
    spelling.remove_prefix(close + 1);
  }
  std::string sample;
  for (const Part& part : parts_) {
    sample += part.source == Source::literal ? part.text : "x";
  }
  if (!kube::is_possible_name(sample)) {
    throw std::invalid_argument("no object can have this name; write Kind[.group]/name, with no namespace");
  }
}

NameTemplate::Part NameTemplate::parse_placeholder(std::string_view inside) {
  const std::string_view word = inside.substr(0, inside.find(':'));
  const std::string key(inside.substr(std::min(word.size() + 1, inside.size())));
  if (inside == "name") {
    return {Source::name, {}};
  }
  if ((word == "label" || word == "annotation") && !key.empty()) {
    return {word == "label" ? Source::label : Source::annotation, key};
  }
  constexpr std::array<std::string_view, 3> words{"name", "label", "annotation"};
  const std::string nearest(text::nearest_spelling(word, words));
  throw std::invalid_argument("unknown placeholder {" + text::bare(inside) + "}; did you mean {" + nearest +
                              (nearest == "name" ? "" : ":KEY") + "}?");
}

std::optional<std::string> NameTemplate::expand(const kube::Object& object) const {
  std::string name;
  for (const Part& part : parts_) {
    std::optional<std::string_view> value;
    if (part.source == Source::literal) {
      value = part.text;
    } else if (part.source != Source::name) {
      value = kube::lookup(part.source == Source::label ? object.labels : object.annotations, part.text);
    } else if (!object.name.empty()) {
      value = object.name;
    }
    if (!value) {
      return std::nullopt;
    }
    name += *value;
  }
  return name;
}

bool NameTemplate::uses_object_name() const {
  return std::ranges::count(parts_, Source::name, &Part::source) > 0;
}

bool NameTemplate::is_literal() const {
  return parts_.size() == 1 && parts_.front().source == Source::literal;
}

}  // namespace ownerguard::policy
