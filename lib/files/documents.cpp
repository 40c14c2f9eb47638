#include "files/documents.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <utility>

#include "files/tree_builder.hpp"

namespace ownerguard::files {
namespace {

using nlohmann::json;
using Type = Node::Type;

class YamlEvents final : public YAML::EventHandler {
 public:
  explicit YamlEvents(TreeBuilder& tree) : tree_(tree) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On a stray comma, yaml-cpp would report empty documents for ever.
    if (std::exchange(last_start_, mark.pos) == mark.pos) {
      tree_.fail(mark.line + 1, "this is not valid YAML or JSON");
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    tree_.scalar(Type::null, "", mark.line + 1, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override { tree_.alias(anchor, mark.line + 1); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const bool plain =
        tag == "?" || tag.ends_with(":bool") || tag.ends_with(":int") || tag.ends_with(":float");
    tree_.scalar(plain ? Type::plain : Type::quoted, value, mark.line + 1, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    tree_.open(Type::list, mark.line + 1, anchor);
  }
  void OnSequenceEnd() override { tree_.close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    tree_.open(Type::map, mark.line + 1, anchor);
  }
  void OnMapEnd() override { tree_.close(); }

 private:
  TreeBuilder& tree_;
  int last_start_ = -1;
};

/// A stream over a text that can tell which line its reader has reached.
class LineCounter final : public std::streambuf {
 public:
  explicit LineCounter(const std::string& text) : counted_(text.data()) {
    char* begin = const_cast<char*>(text.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast): only read
    setg(begin, begin, begin + text.size());
  }

  int line() {
    const char* reached = gptr();
    line_ += static_cast<int>(std::count(std::exchange(counted_, reached), reached, '\n'));
    return line_;
  }

 private:
  const char* counted_;
  int line_ = 1;
};

struct JsonEvents {
  TreeBuilder& tree;
  LineCounter& input;

  bool scalar(Type type, std::string text) {
    tree.scalar(type, std::move(text), input.line());
    return true;
  }
  bool open(Type type) {
    tree.open(type, input.line());
    return true;
  }
  bool close() {
    tree.close();
    return true;
  }

  bool null() { return scalar(Type::null, ""); }
  bool boolean(bool value) { return scalar(Type::plain, value ? "true" : "false"); }
  bool number_integer(json::number_integer_t value) { return scalar(Type::plain, std::to_string(value)); }
  bool number_unsigned(json::number_unsigned_t value) { return scalar(Type::plain, std::to_string(value)); }
  bool number_float(json::number_float_t /*value*/, const std::string& text) {
    return scalar(Type::plain, text);
  }
  bool string(std::string& value) { return scalar(Type::quoted, value); }
  bool key(std::string& value) { return string(value); }
  bool start_object(std::size_t /*size*/) { return open(Type::map); }
  bool end_object() { return close(); }
  bool start_array(std::size_t /*size*/) { return open(Type::list); }
  bool end_array() { return close(); }
  static bool binary(json::binary_t& /*value*/) { return false; }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const json::exception& /*error*/) {
    return false;
  }
};

/// YAML can read nearly all JSON, but yaml-cpp is slow at it and refuses surrogate pairs and JSON Lines.
std::optional<std::vector<Node>> parse_json(const std::string& text, const std::string& file) {
  TreeBuilder tree(file, text.size());
  LineCounter counter(text);
  std::istream input(&counter);
  JsonEvents events{tree, counter};
  while (!(input >> std::ws).eof()) {
    if ((input.peek() != '{' && input.peek() != 0xEF) ||
        !json::sax_parse(input, &events, json::input_format_t::json, false)) {
      return std::nullopt;
    }
  }
  return tree.take_documents();
}

/// YAML counts a lone carriage return as a line break. yaml-cpp does not, so a comment would swallow the
/// file.
std::string with_line_feeds(std::string text) {
  for (auto at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    // In UTF-16, a zero byte comes between the two.
    if (at + 1 == text.size() || (text[at + 1] != '\n' && text[at + 1] != '\0')) {
      text[at] = '\n';
    }
  }
  return text;
}

bool is_indented_with_tabs(const std::string& text, int line_number) {
  std::istringstream lines(text);
  std::string line;
  for (int skipped = 0; skipped < line_number && std::getline(lines, line); ++skipped) {
  }
  return line.find('\t') < line.find_first_not_of(" \t");
}

std::vector<Node> parse_yaml(const std::string& text, const std::string& file) {
  TreeBuilder tree(file, text.size());
  YamlEvents events(tree);
  std::istringstream input(with_line_feeds(text));
  try {
    YAML::Parser parser(input);
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const YAML::Exception& error) {
    const int line = std::max(error.mark.line, 0) + 1;
    // After a colon, yaml-cpp's messages quote the input.
    const std::string problem = error.msg.substr(0, error.msg.find(": "));
    tree.fail(line, "invalid YAML: " +
                        (is_indented_with_tabs(text, line) ? "indent with spaces, not tabs" : problem));
  }
  return tree.take_documents();
}

}  // namespace

std::vector<Node> parse_documents(const std::string& text, const std::string& file) {
  if (auto documents = parse_json(text, file)) {
    return std::move(*documents);
  }
  return parse_yaml(text, file);
}

}  // namespace ownerguard::files
