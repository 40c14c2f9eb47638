#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "kube/object.hpp"
#include "policy/facts.hpp"

namespace ownerguard::policy {

/// What the garbage collector does with an object one of whose references dangles.
enum class Fate : std::uint8_t {
  deleted,
  stripped,    ///< Kept by another owner; the dangling entry is removed.
  leaked,      ///< Kept only by an entry with the same uid, and both are removed.
  stalled,     ///< Left as it is, because another reference cannot be resolved.
  unreadable,  ///< Depends on an owner that we may not read.
  unknown,     ///< Depends on a lookup that failed.
};

/// How long an object's references keep it in being.
enum class Outlook : std::uint8_t {
  permanent,  ///< The collector has nothing to go by.
  kept,       ///< By an owner that is not being deleted.
  unproved,   ///< It depends on an owner that could not be read.
  doomed,     ///< Every owner is gone, or is being deleted.
};

/// One object's references as the collector would see them. Facts are asked for only when needed, so a
/// write that adds a sound reference costs one question however many others the object has.
class Survey {
 public:
  /// `accepted` are the references that the object had before.
  Survey(const kube::Object& object, const kube::OwnerReferences& references,
         const kube::OwnerReferences& accepted, Facts& facts);

  const kube::Object& object() const { return object_; }
  const kube::OwnerReference& reference(std::size_t position) const { return references_[position]; }
  const OwnerFact& fact(std::size_t position);

  bool is_new(std::size_t position) const { return !accepted_.contains(reference(position).identity()); }

  /// Whether the entry has this object's kind and name, and is not that of a namesake in another namespace.
  bool names_itself(std::size_t position);

  /// The entry that should stand for this one's uid: itself, unless the uid is listed again.
  std::size_t representative(std::size_t position);

  Fate fate(std::size_t dangling_position);

  Outlook outlook();

  /// Why a reference's fact is unknown, if one is.
  std::string first_failure();

 private:
  /// All the references at a glance, worked out once so that judging each of them stays linear.
  struct Tally {
    std::optional<std::string_view> keeping_uid;
    bool several_keep = false;
    bool living_owner = false;
    bool stalled = false;
    bool unreadable = false;
    bool unknown = false;
  };

  const Tally& tally();
  void find_representatives();
  bool has_own_name(std::size_t position) const;

  const kube::Object& object_;
  const kube::OwnerReferences& references_;
  Facts& facts_;
  std::set<decltype(kube::OwnerReference().identity())> accepted_;
  std::vector<std::optional<OwnerFact>> known_;
  std::vector<std::size_t> representatives_;
  std::optional<Tally> tally_;
};

}  // namespace ownerguard::policy
