#include "webhook/status.hpp"

#include <fmt/chrono.h>

namespace ownerguard::webhook {

std::string Status::report() const {
  const auto check = [](std::string_view name, bool passed, std::string_view failure) {
    return fmt::format("[{}]{} {}\n", passed ? '+' : '-', name, passed ? "ok" : failure);
  };
  std::string lines = check("certificate", certificate != nullptr, "is not issued yet") +
                      check("policy", true, "") + check("discovery", discovered, "has not succeeded yet") +
                      check("shutdown", !draining, "has begun") + fmt::format("mode: {}\n", mode_name());
  if (certificate) {
    lines += fmt::format("certificate expires: {:%FT%TZ}\n",
                         fmt::gmtime(std::chrono::system_clock::to_time_t(tls::expiry_of(certificate))));
  }
  return lines;
}

}  // namespace ownerguard::webhook
