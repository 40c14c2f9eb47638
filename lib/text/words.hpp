#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ownerguard::text {

/// ASCII only, as Kubernetes' identifiers are.
std::string lower_case(std::string_view word);

/// `*` stands for any run of characters. Nothing else is special.
bool matches_glob(std::string_view pattern, std::string_view word);

/// The candidate that is the fewest edits away. There must be at least one.
std::string_view nearest_spelling(std::string_view word, std::span<const std::string_view> candidates);

/// "1 object", "2 objects".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace ownerguard::text
