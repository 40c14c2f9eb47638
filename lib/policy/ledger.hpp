#pragma once

#include <optional>
#include <string_view>

#include "policy/filled_record.hpp"
#include "policy/plan.hpp"
#include "policy/write.hpp"

namespace ownerguard::policy {

/// What we did to an object earlier, by its own records. A PUT drops the written one, so the stored one
/// counts too.
class Ledger {
 public:
  explicit Ledger(const Write& write);

  const std::optional<FilledRecord>& written() const { return written_; }
  const std::optional<FilledRecord>& stored() const { return stored_; }

  /// The record of this controller, if there is one.
  const FilledRecord* find(std::string_view uid) const;

  /// The plain owner that this controller was, if we only set its flag. The entry is then not ours to remove.
  const kube::OwnerReference* before_we_flagged(const kube::OwnerReference& controller) const;

  /// Has `plan` record the controller. An existing record keeps what it says was displaced.
  void record(const kube::OwnerReference& controller, kube::OwnerReferences displaced, bool copied,
              Plan& plan) const;

 private:
  const Write& write_;
  std::optional<FilledRecord> written_;
  std::optional<FilledRecord> stored_;
};

}  // namespace ownerguard::policy
