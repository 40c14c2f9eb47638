#pragma once

#include <string>
#include <vector>

#include "policy/controller/authorization.hpp"
#include "policy/controller/mismatch.hpp"

/// Puts the planner's decision into words.
namespace ownerguard::policy {

/// What to tell the writer. Each starts with `controller:`.
std::vector<std::string> warnings_for(const Request& request, const Declaration& declaration,
                                      const Resolution& resolution, const Classification& classification,
                                      const Decision& decision);

/// What to tell an audit. Nothing if the object came as it is declared.
std::optional<ControllerMismatch> find_mismatch(const Request& request, const Declaration& declaration,
                                                const Resolution& resolution,
                                                const Classification& classification,
                                                const Decision& decision);

}  // namespace ownerguard::policy
