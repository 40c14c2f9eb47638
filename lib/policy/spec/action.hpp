#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ownerguard::policy {

/// What the policy says to do about a rule's findings.
enum class Action : std::uint8_t { deny, warn, ignore, strip };

inline constexpr std::array<std::string_view, 4> action_names{"deny", "warn", "ignore", "strip"};

constexpr std::string_view name_of(Action action) {
  return action_names.at(static_cast<std::size_t>(action));
}

}  // namespace ownerguard::policy
