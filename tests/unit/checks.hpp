#pragma once

#include <string>
#include <vector>

#include "policy/finding.hpp"

namespace ownerguard::test {

using Strings = std::vector<std::string>;

/// The message of the Error that `act` throws.
template <class Error, class Act>
std::string error_from(Act act) {
  try {
    act();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// Each finding's action, then its message.
inline Strings messages_of(const std::vector<policy::Finding>& findings) {
  Strings messages;
  messages.reserve(findings.size());
  for (const policy::Finding& finding : findings) {
    messages.push_back(std::string(name_of(finding.action)) + " " + finding.message());
  }
  return messages;
}

/// `deny missing-owner[0], warn contested-object`
inline std::string outline_of(const std::vector<policy::Finding>& findings) {
  std::string outline;
  for (const policy::Finding& finding : findings) {
    outline.append(outline.empty() ? "" : ", ").append(name_of(finding.action));
    outline.append(" ").append(finding.rule->id);
    if (finding.reference) {
      outline += "[" + std::to_string(*finding.reference) + "]";
    }
  }
  return outline;
}

}  // namespace ownerguard::test
