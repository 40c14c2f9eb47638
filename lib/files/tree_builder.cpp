#include "files/tree_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "text/quote.hpp"

namespace ownerguard::files {
namespace {

constexpr std::size_t deepest = 200;
constexpr std::size_t alias_bytes = 16 << 20;  // Beyond ten times the file's own size.

}  // namespace

TreeBuilder::TreeBuilder(std::string file, std::size_t input_size)
    : file_(std::move(file)), allowance_(alias_bytes + 10 * input_size) {}

void TreeBuilder::scalar(Node::Type type, std::string text, int line, Anchor anchor) {
  add({.type = type, .line = line, .text = std::move(text)}, anchor);
}

void TreeBuilder::open(Node::Type type, int line, Anchor anchor) {
  if (open_.size() >= deepest) {
    fail(line, fmt::format("the nesting is deeper than the limit of {} levels", deepest));
  }
  open_.push_back({.node = {.type = type, .line = line}, .anchor = anchor});
}

void TreeBuilder::close() {
  Open closed = std::move(open_.back());
  open_.pop_back();
  if (closed.node.type == Node::Type::map) {
    finish_map(closed.node);
  }
  closed.node.children.shrink_to_fit();
  add(std::move(closed.node), closed.anchor);
}

void TreeBuilder::alias(Anchor anchor, int line) {
  const auto target = anchors_.find(anchor);
  if (target == anchors_.end()) {
    fail(line, "this alias is inside the value that it refers to");
  }
  add(copy(target->second, open_.size(), line), 0);
}

Node TreeBuilder::copy(const Node& node, std::size_t depth, int line) {
  const std::size_t cost = sizeof(Node) + node.key.size() + node.text.size();
  if (cost > allowance_ || depth > deepest) {
    fail(line,
         fmt::format("aliases expand past the limit of {} levels, or of {} MiB and ten times the file's size",
                     deepest, alias_bytes >> 20U));
  }
  allowance_ -= cost;
  Node duplicate{.type = node.type, .line = node.line, .key = node.key, .text = node.text};
  duplicate.children.reserve(node.children.size());
  for (const Node& child : node.children) {
    duplicate.children.push_back(copy(child, depth + 1, line));
  }
  return duplicate;
}

void TreeBuilder::add(Node node, Anchor anchor) {
  if (anchor != 0) {
    anchors_[anchor] = copy(node, 0, node.line);
  }
  if (open_.empty()) {
    anchors_.clear();
    if (node.type != Node::Type::null) {
      documents_.push_back(std::move(node));
    }
    return;
  }
  Open& parent = open_.back();
  if (parent.node.type == Node::Type::map) {
    if (!parent.key) {
      if (node.type == Node::Type::list || node.type == Node::Type::map) {
        fail(node.line, "a key must be a string; is this a template that has not been rendered?");
      }
      may_hold_secrets_ |= node.text == "data" || node.text == "stringData";
      parent.key = std::move(node);
      return;
    }
    node.key = std::move(parent.key->text);
    node.line = parent.key->line;
    parent.key.reset();
  }
  parent.node.children.push_back(std::move(node));
}

void TreeBuilder::finish_map(Node& map) const {
  std::set<std::string_view> keys;
  for (const Node& member : map.children) {
    if (!keys.insert(member.key).second) {
      fail(member.line,
           fmt::format("duplicate key{}; it is already on line {}",
                       may_hold_secrets_ ? "" : " " + text::quote(member.key), map[member.key].line));
    }
  }
  const auto merge = std::ranges::find(map.children, "<<", &Node::key);
  if (merge == map.children.end()) {
    return;
  }
  std::vector<Node> inherited;
  for (const Node& source :
       merge->type == Node::Type::list ? std::span(merge->children) : std::span(&*merge, 1)) {
    if (source.type != Node::Type::map) {
      fail(merge->line, "the merge key << takes a map, or a list of maps");
    }
    std::ranges::copy_if(source.children, std::back_inserter(inherited),
                         [&](const Node& member) { return keys.insert(member.key).second; });
  }
  map.children.erase(merge);
  std::ranges::move(inherited, std::back_inserter(map.children));
}

}  // namespace ownerguard::files
