#pragma once

#include <cstdint>
#include <optional>

#include "policy/controller/record.hpp"
#include "policy/spec/policy.hpp"

namespace ownerguard::policy {

/// Who is asking for a plan.
enum class Purpose : std::uint8_t {
  admission,          ///< A write. It releases only what the object itself has stopped declaring.
  repair,             ///< `audit` or `repair`. They also release what an edit of the policy left behind.
  repair_rules_only,  ///< As repair, but it attaches nothing that an annotation or a mark declares.
};

/// What every step of the planner starts from.
struct Request {
  /// `references` are the written ones, less any that were stripped.
  Request(const Policy& in_force, const Write& planned, const kube::OwnerReferences& references, Purpose why)
      : policy(in_force), write(planned), written(references), purpose(why) {}

  const Policy& policy;
  const Write& write;
  const kube::OwnerReferences& written;
  Purpose purpose;

  const kube::OwnerReferences& stored = write.stored_references();
  std::optional<Record> written_record = Record::own(write.object);
  /// A PUT can drop the record and keep the reference, so the stored record counts too.
  std::optional<Record> stored_record = write.old ? Record::own(*write.old) : std::nullopt;

  std::optional<Record> written_foreign_record = Record::foreign(write.object);
  std::optional<Record> stored_foreign_record = write.old ? Record::foreign(*write.old) : std::nullopt;

  /// Whether a rule made this record, and this command was given no policy in which to look for that rule.
  bool lacks_policy_for(const Record& record) const {
    return purpose != Purpose::admission && !policy.from_file && record.origin.is<RuleOrigin>();
  }

  /// Whether the object is a copy of one for which we filled in this owner.
  bool carries(std::string_view uid) const {
    const auto names_it = [&](const std::optional<Record>& record) { return record && record->uid == uid; };
    return !uid.empty() && (names_it(written_foreign_record) || names_it(stored_foreign_record));
  }

  /// The object's own record of this owner, or null. If both name it, the one by which more of the entry is
  /// ours, since that errs towards releasing it.
  const Record* record_of(std::string_view uid) const {
    const Record* found = nullptr;
    for (const std::optional<Record>* record : {&written_record, &stored_record}) {
      if (*record && (*record)->uid == uid && !uid.empty() &&
          (found == nullptr || (*record)->added() < found->added())) {
        found = &**record;
      }
    }
    return found;
  }
};

}  // namespace ownerguard::policy
