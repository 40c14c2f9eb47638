#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kube/object.hpp"
#include "policy/facts.hpp"

/// A model of the garbage collector.
namespace ownerguard::policy::gc {

/// What the collector does with an object, one of whose references dangles.
enum class Fate : std::uint8_t {
  deleted,
  stripped,     ///< Another owner keeps the object, and the dangling entry is removed.
  leaked,       ///< Only an entry with the same uid keeps the object, and both entries are removed.
  stalled,      ///< Nothing happens, because another reference cannot be resolved.
  unreadable,   ///< It depends on an owner that we may not read.
  unavailable,  ///< It depends on a lookup that failed.
};

/// An object with some references, as the collector would see it. Owners are looked up only when needed, so
/// a write that adds a sound reference costs one lookup however many others the object has.
class Dependent {
 public:
  Dependent(const kube::Object& object, const kube::OwnerReferences& references, Facts& facts)
      : object_(object), references_(references), facts_(facts), statuses_(references.size()) {}

  const kube::Object& object() const { return object_; }
  const kube::OwnerReferences& references() const { return references_; }

  const OwnerStatus& owner(std::size_t position);

  /// As owner(), but it settles whether a missing owner is in another namespace.
  const OwnerStatus& locate_owner(std::size_t position);

  /// Whether the entry has this object's own kind and name, whatever its uid.
  bool has_own_name(std::size_t position) const;

  Fate fate(std::size_t dangling_position);

  /// The first of the owners' lookups that failed, or null.
  const Unavailable* failure() { return summary().failure; }

 private:
  /// What all the references add up to. It is worked out once, so that judging every entry stays linear.
  struct Summary {
    std::optional<std::string_view> keeping_uid;
    bool several_keep = false;
    bool stalled = false;
    bool unreadable = false;
    const Unavailable* failure = nullptr;
  };

  const Summary& summary();

  const kube::Object& object_;
  const kube::OwnerReferences& references_;
  Facts& facts_;
  std::vector<std::optional<OwnerStatus>> statuses_;
  std::optional<Summary> summary_;
};

}  // namespace ownerguard::policy::gc
