#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "files/node.hpp"

namespace ownerguard::files {

/// Builds documents from a parser's events, and enforces the limits that YAML and JSON share.
class TreeBuilder {
 public:
  using Anchor = std::size_t;  ///< 0 for none.

  TreeBuilder(std::string file, std::size_t input_size);

  void scalar(Node::Type type, std::string text, int line, Anchor anchor = 0);
  void open(Node::Type type, int line, Anchor anchor = 0);
  void close();
  void alias(Anchor anchor, int line);

  /// Those that are not empty.
  std::vector<Node> take_documents() { return std::move(documents_); }

  [[noreturn]] void fail(int line, std::string_view problem) const { throw FileError(file_, line, problem); }

 private:
  struct Open {
    Node node;
    Anchor anchor = 0;
    std::optional<Node> key;
  };

  void add(Node node, Anchor anchor);
  void finish_map(Node& map) const;

  /// A copy, charged to the allowance for aliases.
  Node copy(const Node& node, std::size_t depth, int line);

  std::string file_;
  /// If a Secret's value loses its indentation, it is parsed as keys. So errors in such a file quote no key.
  bool may_hold_secrets_ = false;
  std::size_t allowance_;
  std::vector<Open> open_;
  std::map<Anchor, Node> anchors_;
  std::vector<Node> documents_;
};

}  // namespace ownerguard::files
