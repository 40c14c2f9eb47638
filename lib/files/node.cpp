#include "files/node.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "text/quote.hpp"

namespace ownerguard::files {

FileError::FileError(std::string_view file, int line, std::string_view problem)
    : std::runtime_error(fmt::format("{}:{}: {}", text::one_line(file), line, problem)) {}

const Node& Node::operator[](std::string_view member) const {
  static const Node absent;
  const auto found = std::ranges::find(children, member, &Node::key);
  return type == Type::map && found != children.end() ? *found : absent;
}

std::optional<bool> Node::as_bool() const {
  constexpr std::size_t longest = std::string_view("false").size();
  bool value = false;
  if (type == Type::plain && text.size() <= longest && YAML::convert<bool>::decode(YAML::Node(text), value)) {
    return value;
  }
  return std::nullopt;
}

nlohmann::json Node::to_json() const {
  using nlohmann::json;
  if (type == Type::list || type == Type::map) {
    json container = type == Type::list ? json::array() : json::object();
    for (const Node& child : children) {
      (type == Type::list ? container.emplace_back() : container[child.key]) = child.to_json();
    }
    return container;
  }
  if (const auto flag = as_bool()) {
    return *flag;
  }
  if (type == Type::plain && text.find_first_not_of("0123456789+-.eE") == std::string::npos) {
    if (json number = json::parse(text, nullptr, false); number.is_number()) {
      return number;
    }
  }
  return type == Type::null ? json() : json(text);
}

}  // namespace ownerguard::files
