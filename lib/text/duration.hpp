#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace ownerguard::text {

/// Go's spelling, with days added: "500ms", "1m30s", "90d".
std::optional<std::chrono::milliseconds> parse_duration(std::string_view spelling);

}  // namespace ownerguard::text
