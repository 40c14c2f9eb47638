#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/node.hpp"

namespace ownerguard::files {

/// A node together with the path of keys that leads to it, so that every complaint can name both.
class Setting {
 public:
  Setting(const Node& node, const std::string& file, std::string path = "")
      : node_(&node), file_(&file), path_(std::move(path)) {}

  [[noreturn]] void fail(std::string_view problem) const;

  const std::string& key() const { return node_->key; }
  bool is_null() const { return node_->type == Node::Type::null; }

  /// Null counts as empty for both.
  std::vector<Setting> members() const;
  std::vector<Setting> elements() const;

  /// Any scalar, as it was written.
  const std::string& text() const;
  bool flag() const;

  /// The position of this setting's key, or of its value, among the valid ones.
  std::size_t key_among(std::span<const std::string_view> valid, std::string_view noun = "key") const;
  std::size_t value_among(std::span<const std::string_view> valid, std::string_view noun) const;

 private:
  std::size_t position_among(std::string_view word, std::span<const std::string_view> valid,
                             std::string_view noun) const;

  const Node* node_;
  const std::string* file_;
  std::string path_;
};

}  // namespace ownerguard::files
