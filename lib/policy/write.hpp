#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kube/access.hpp"
#include "kube/object.hpp"
#include "kube/resource.hpp"

namespace ownerguard::policy {

/// How an update changes everything outside `metadata` and `status`.
struct ContentChange {
  std::vector<std::string> keys;  ///< The top-level keys that differ.
  std::uint64_t digest_before = 0;
  std::uint64_t digest_after = 0;
};

/// One create or update, as the policy sees it.
struct Write {
  std::string group;
  std::string plural;
  std::string subresource;
  kube::Object object;
  std::optional<kube::Object> old;  ///< Absent on a create.
  ContentChange content;            ///< Worked out only for an object with several owners.
  kube::User user;
  bool dry_run = false;
  bool undoing = false;  ///< Sent by `repair --undo`, whose work the mutating hook must not redo.

  /// The object of a PUT may lack its deletionTimestamp and uid, so both come from the old one.
  bool terminating() const { return old && old->terminating(); }
  const std::string& uid() const { return old ? old->uid : object.uid; }

  /// `secrets` or `deployments.apps`
  std::string resource() const { return kube::qualify(plural, group); }

  const kube::OwnerReferences& stored_references() const {
    static const kube::OwnerReferences none;
    return old ? old->owners : none;
  }

  /// The garbage collector does not watch Events, so their references have no effect.
  bool is_event() const { return plural == "events" && (group.empty() || group == "events.k8s.io"); }

  /// The field manager by which `repair --undo` makes itself known.
  static constexpr std::string_view undo_manager = "ownerguard-undo";
};

}  // namespace ownerguard::policy
