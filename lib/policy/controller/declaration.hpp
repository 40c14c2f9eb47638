#pragma once

#include <string>

#include "policy/controller/request.hpp"

/// The planner's first step: what a rule or an annotation says about the controller. It looks nothing up.
namespace ownerguard::policy {

struct NothingDeclared {
  bool operator==(const NothingDeclared&) const = default;
};

/// `ownerguard.dev/controller: none`
struct OptedOut {
  bool operator==(const OptedOut&) const = default;
};

struct NeverFilled {
  std::string_view what;  ///< As find_exemption() words it.
  bool operator==(const NeverFilled&) const = default;
};

/// A renamed copy of a filled object, which a rule matches only because it matched the original.
struct Backup {
  std::string original;
  bool operator==(const Backup&) const = default;
};

struct Malformed {
  std::string_view problem;
  bool operator==(const Malformed&) const = default;
};

struct NamedOwner {
  std::string kind;  ///< `Kind[.group]`
  std::string name;
  bool operator==(const NamedOwner&) const = default;
};

/// The controller of the object that this one is a copy of.
struct SourcesController {
  std::string ns;
  std::string name;
  bool operator==(const SourcesController&) const = default;
};

/// The one owner that the writer gave, under a `promote:` rule.
struct SoleOwner {
  kube::OwnerReference reference;
  bool operator==(const SoleOwner&) const = default;
};

using Target = kube::OneOf<NothingDeclared, OptedOut, NeverFilled, Backup, Malformed, NamedOwner,
                           SourcesController, SoleOwner>;

/// With whose rights a declaration acts.
enum class Authority : std::uint8_t {
  policy,         ///< A rule names the owner.
  writer,         ///< An annotation or a copier's mark names it, so the writer must be able to get it.
  other_writers,  ///< The rule that filled the object still covers it, but not this writer.
};

struct Declaration {
  Target target;
  Origin origin;
  Authority authority = Authority::policy;
  bool replace = false;

  bool names_an_owner() const { return target.is<NamedOwner>() || target.is<SourcesController>(); }
};

/// The first declaration that applies to the written object.
Declaration find_declaration(const Request& request);

/// The same for the stored object. On a create, nothing is declared.
Declaration find_old_declaration(const Request& request);

/// What our annotations say, whether or not they count on this object.
Declaration read_annotations(const kube::Object& object);

/// Whether the object has annotations that would count, had they not been copied from another object.
bool has_copied_annotations(const Request& request, const kube::Object& object);

}  // namespace ownerguard::policy
