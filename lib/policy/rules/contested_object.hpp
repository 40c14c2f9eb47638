#pragma once

#include "policy/rules/rule.hpp"

/// The findings of contested-object that take more than one write to see. engine::ConflictTracker has the
/// history, and asks for them.
namespace ownerguard::policy::rules {

Explanation content_keeps_flipping(const Write& write);
Explanation controller_keeps_flipping(const kube::OwnerReference& from, const kube::OwnerReference& to);

}  // namespace ownerguard::policy::rules
