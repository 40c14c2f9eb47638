#include "telemetry/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace ownerguard::telemetry::log {
namespace {

struct Output {
  Format format = Format::text;
  Level level = Level::off;
  spdlog::logger logger{"ownerguard", std::make_shared<spdlog::sinks::stderr_sink_st>()};
};

Output& output() {
  static Output instance;
  return instance;
}

std::string as_json(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

bool is_one_plain_word(std::string_view text) {
  return std::ranges::all_of(
      text, [](char letter) { return letter > '"' && letter <= '~' && letter != '\\' && letter != '='; });
}

}  // namespace

void start(Format format, Level level) {
  Output& out = output();
  out.format = format;
  out.level = level;
  out.logger.set_level(spdlog::level::debug);
  out.logger.set_pattern(
      format == Format::json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})" : "%Y-%m-%dT%T.%eZ %l %v",
      spdlog::pattern_time_type::utc);
}

bool enabled(Level level) {
  return level >= output().level;
}

void write(Level level, std::string_view event, Fields fields) {
  if (!enabled(level)) {
    return;
  }
  constexpr std::size_t longest_value = 2048;
  const bool json = output().format == Format::json;
  std::string line = json ? "\"msg\":" + as_json(event) : std::string(event);
  for (const auto& [key, whole] : fields) {
    const std::string_view value = whole.substr(0, longest_value);
    if (value.empty()) {
      continue;
    }
    line.append(json ? ",\"" : " ").append(key).append(json ? "\":" : "=");
    if (!is_one_plain_word(value)) {
      line += as_json(value);
    } else if (json) {
      line.append(1, '"').append(value).append(1, '"');
    } else {
      line += value;
    }
  }
  output().logger.log(static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level)),
                      line);
}

}  // namespace ownerguard::telemetry::log
