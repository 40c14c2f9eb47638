#include "api/result.hpp"

#include <nlohmann/json.hpp>

#include "text/quote.hpp"

namespace ownerguard::api {

std::string Status::text_at(const std::string& pointer) const {
  const auto fields = nlohmann::json::parse(body, nullptr, false);
  const nlohmann::json::json_pointer place(pointer);
  return fields.contains(place) && fields[place].is_string() ? fields[place].get<std::string>() : "";
}

std::string Error::summary() const {
  if (has_code(401)) {
    return "the API server refused the credentials (401 Unauthorized); they may have expired";
  }
  return is<Status>() ? "the API server answered " + std::to_string(as<Status>()->code)
                      : as<NoAnswer>()->reason;
}

std::string Error::explanation() const {
  const std::string message =
      is<Status>() && !has_code(401) ? as<Status>()->text_at("/message").substr(0, 1000) : "";
  return message.empty() ? summary() : summary() + ": " + text::one_line(message);
}

}  // namespace ownerguard::api
