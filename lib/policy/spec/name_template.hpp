#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/object.hpp"

namespace ownerguard::policy {

/// An owner's name, with `{name}`, `{label:KEY}` and `{annotation:KEY}` taken from the dependent.
class NameTemplate {
 public:
  NameTemplate() = default;

  /// Throws std::invalid_argument with what is wrong.
  explicit NameTemplate(std::string_view spelling);

  /// Nothing if the object lacks one of the values.
  std::optional<std::string> expand(const kube::Object& object) const;

  bool uses_object_name() const;
  bool is_literal() const;

 private:
  enum class Source : std::uint8_t { literal, name, label, annotation };

  struct Part {
    Source source;
    std::string text;
  };

  static Part parse_placeholder(std::string_view inside);

  std::vector<Part> parts_;
};

}  // namespace ownerguard::policy
