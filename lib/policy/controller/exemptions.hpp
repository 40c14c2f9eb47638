#pragma once

#include <optional>
#include <string_view>

#include "policy/write.hpp"

/// The objects that are never filled, whatever a rule or an annotation declares.
namespace ownerguard::policy {

/// Whether it has `ownerguard.dev/controller: none`.
bool opts_out(const kube::Object& object);

/// What the object is, in words such as "a Helm release's record", if that keeps it from being filled.
std::optional<std::string_view> find_exemption(const kube::Object& object);

/// Whether this is a workload's controller copying annotations down from a Deployment or a Pod template.
/// It reads no warnings, and cannot act on them.
bool is_workload_controllers_write(const Write& write);

}  // namespace ownerguard::policy
