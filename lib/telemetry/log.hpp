#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

/// One line on standard error for each event. Values are escaped here, so they may be anybody's text.
namespace ownerguard::telemetry::log {

enum class Level : std::uint8_t { debug, info, warn, error, off };
enum class Format : std::uint8_t { text, json };

/// A field with an empty value is left out.
using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Until this is called, nothing is logged.
void start(Format format, Level level);

bool enabled(Level level);
void write(Level level, std::string_view event, Fields fields);

inline void debug(std::string_view event, Fields fields = {}) {
  write(Level::debug, event, fields);
}

inline void info(std::string_view event, Fields fields = {}) {
  write(Level::info, event, fields);
}

inline void warn(std::string_view event, Fields fields = {}) {
  write(Level::warn, event, fields);
}

inline void error(std::string_view event, Fields fields = {}) {
  write(Level::error, event, fields);
}

}  // namespace ownerguard::telemetry::log
