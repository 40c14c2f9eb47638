#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ownerguard::files {

/// A fault in a file that the user wrote: `policy.yaml:12: what is wrong`.
class FileError : public std::runtime_error {
 public:
  FileError(std::string_view file, int line, std::string_view problem);
};

/// A YAML or JSON value, with aliases and merge keys expanded, that remembers its line.
struct Node {
  enum class Type : std::uint8_t { null, plain, quoted, list, map };

  Type type = Type::null;
  int line = 0;                ///< For a member of a map, its key's.
  std::string key;             ///< If it is a member of a map.
  std::string text;            ///< If it is a scalar.
  std::vector<Node> children;  ///< In the file's order.

  bool is_scalar() const { return type == Type::plain || type == Type::quoted; }

  /// The member with that key, or a null node.
  const Node& operator[](std::string_view member) const;

  /// By YAML 1.1, which Kubernetes reads: `yes` and `off` count.
  std::optional<bool> as_bool() const;

  /// With the types that Kubernetes would give the scalars.
  nlohmann::json to_json() const;
};

}  // namespace ownerguard::files
