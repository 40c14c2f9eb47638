#include "codec/json_reader.hpp"

#include <fmt/core.h>

namespace ownerguard::codec {

void reject(simdjson::error_code error, std::string_view field, std::string_view expected) {
  if (error == simdjson::INCORRECT_TYPE) {
    throw DecodeError(fmt::format("{} must be {}", field, expected));
  }
  throw simdjson::simdjson_error(error);
}

void reject_length(std::string_view field) {
  throw DecodeError(fmt::format("{} has more than {} entries", field, most_entries));
}

void read_document(std::string& text, const std::function<void(Value)>& read) {
  // A parser keeps buffers several times the size of its largest input, so a huge one gets its own.
  constexpr std::size_t largest_shared = std::size_t{3} << 20U;
  thread_local simdjson::ondemand::parser shared;
  simdjson::ondemand::parser own;
  auto& parser = text.size() <= largest_shared ? shared : own;

  // simdjson's On-Demand API reads past the end unless the text ends with a closing brace.
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos || text[first] != '{' || text[text.find_last_not_of(" \t\r\n")] != '}') {
    throw DecodeError("malformed JSON: expected one complete object");
  }
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  try {
    simdjson::ondemand::document document = parser.iterate(text.data(), text.size(), text.capacity());
    read(document.get_value());
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
      throw DecodeError("malformed JSON: there is more after the object");
    }
  } catch (const simdjson::simdjson_error& error) {
    throw DecodeError(fmt::format("malformed JSON: {}", error.what()));
  }
}

std::string_view read_string(Value value, std::string_view field) {
  std::string_view string;
  const auto error = value.get_string().get(string);
  if (error != simdjson::SUCCESS && (error != simdjson::INCORRECT_TYPE || !value.is_null())) {
    reject(error, field, "a string");
  }
  return string;
}

std::optional<bool> read_flag(Value value, std::string_view field) {
  if (value.is_null()) {
    return std::nullopt;
  }
  bool flag = false;
  if (const auto error = value.get_bool().get(flag)) {
    reject(error, field, "true or false");
  }
  return flag;
}

std::vector<std::string> read_strings(Value value, std::string_view field) {
  std::vector<std::string> strings;
  for_each_element(value, field, [&](Value element) { strings.emplace_back(read_string(element, field)); });
  return strings;
}

}  // namespace ownerguard::codec
