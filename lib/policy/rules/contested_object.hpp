#pragma once

#include <optional>

#include "policy/finding.hpp"
#include "policy/write.hpp"

/// Several owners are normal, and so is one hand-over. These are the signs that owners are fighting.
namespace ownerguard::policy::rules {

/// The first sign: one write adds a second owner of the same kind, and rewrites the content.
std::optional<Explanation> second_claim(const Write& write);

/// The second sign, in its two forms. The caller, which has the history, has seen the reversals.
Explanation content_keeps_flipping(const Write& write);
Explanation controller_keeps_flipping(const kube::OwnerReference& from, const kube::OwnerReference& to);

}  // namespace ownerguard::policy::rules
