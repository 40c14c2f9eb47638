#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "policy/write.hpp"

namespace ownerguard::admission {

/// Top-level keys with their raw JSON. The API server encodes equal values of one kind alike.
using RawMembers = std::vector<std::pair<std::string_view, std::string_view>>;

/// The digests are keyed with a secret of this process, so they reveal nothing of the content.
policy::ContentChange compare_content(RawMembers before, RawMembers after);

}  // namespace ownerguard::admission
