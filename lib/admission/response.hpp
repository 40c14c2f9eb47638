#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "policy/finding.hpp"
#include "policy/plan.hpp"

namespace ownerguard::admission {

enum class Mode : std::uint8_t {
  enforce,
  warn,  ///< Describes each denial and patch in a warning, and changes nothing.
};

/// One object can hold thousands of bad references. Past this many, they are counted and not spelt out.
inline constexpr std::size_t most_reported = 100;

struct Response {
  std::vector<std::string> denials;   ///< The write is allowed if there are none.
  std::vector<std::string> warnings;  ///< Each line as it is sent.
  std::string patch;                  ///< JSONPatch, or empty.
  std::map<std::string_view, std::string> audit_annotations;
};

Response respond(const policy::Verdict& verdict, Mode mode);
Response respond(const policy::Planned& planned, const kube::Object& object, Mode mode);

/// The AdmissionReview that answers request `uid`.
std::string encode(std::string_view uid, const Response& response);

}  // namespace ownerguard::admission
