#pragma once

#include <cstdint>
#include <string>

#include "policy/policy.hpp"

namespace ownerguard::policy {

/// What a rule or an annotation says about an object's controller, before anything is looked up.
struct Declaration {
  enum class Type : std::uint8_t {
    none,
    named,      ///< `kind` and `name` are the owner's.
    promoted,   ///< The sole owner.
    inherited,  ///< `source_ns` and `name` are those of the object that this one is a copy of.
    malformed,  ///< `complaint` says how.
  };

  Type type = Type::none;
  std::string kind;
  std::string source_ns;
  std::string name;
  std::string_view annotation;           ///< The annotation or mark that it came from, if any.
  const ControllerRule* rule = nullptr;  ///< The rule that it came from, if any.
  bool copied = false;                   ///< Our annotations arrived by copying, and were passed over.
  std::string complaint;

  /// Whoever can write an annotation chose this, so it acts with their rights.
  bool needs_rights() const { return !annotation.empty(); }

  /// `rule "x"` or `annotation ownerguard.dev/controller`
  std::string origin() const;
};

/// The first declaration that applies to `object`, which is the write's new or old one.
Declaration find_declaration(const Policy& policy, const Write& write, const kube::Object& object,
                             const kube::OwnerReferences& references);

}  // namespace ownerguard::policy
