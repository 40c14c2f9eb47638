#pragma once

#include <simdjson.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/decode_error.hpp"

/// Typed reading over simdjson's On-Demand API. Null reads as absent, as it does in Kubernetes.
namespace ownerguard::codec {

using Value = simdjson::ondemand::value;

/// Far more than fits in a stored object, and few enough to bound what one request can make us hold.
inline constexpr std::size_t most_entries = 20'000;

/// Throws the DecodeError for a failed read of `field`, which should have been `expected`.
[[noreturn]] void reject(simdjson::error_code error, std::string_view field, std::string_view expected);
[[noreturn]] void reject_length(std::string_view field);

/// Parses one JSON object and hands it to `read`. Views into it are valid only during the call.
/// Pads `text` if it must.
void read_document(std::string& text, const std::function<void(Value)>& read);

std::string_view read_string(Value value, std::string_view field);
std::optional<bool> read_flag(Value value, std::string_view field);
std::vector<std::string> read_strings(Value value, std::string_view field);

/// Calls `visit(key, value)` for each member. What it does not read is skipped without being built.
template <class Visit>
void for_each_member(Value value, std::string_view field, Visit visit) {
  simdjson::ondemand::object object;
  if (const auto error = value.get_object().get(object)) {
    if (error == simdjson::INCORRECT_TYPE && value.is_null()) {
      return;
    }
    reject(error, field, "an object");
  }
  std::size_t count = 0;
  for (simdjson::ondemand::field member : object) {
    if (++count > most_entries) {
      reject_length(field);
    }
    const std::string_view key = member.unescaped_key();
    visit(key, member.value());
  }
}

template <class Visit>
void for_each_element(Value value, std::string_view field, Visit visit) {
  simdjson::ondemand::array array;
  if (const auto error = value.get_array().get(array)) {
    if (error == simdjson::INCORRECT_TYPE && value.is_null()) {
      return;
    }
    reject(error, field, "a list");
  }
  std::size_t count = 0;
  for (Value element : array) {
    if (++count > most_entries) {
      reject_length(field);
    }
    visit(element);
  }
}

}  // namespace ownerguard::codec
