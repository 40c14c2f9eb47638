#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "policy/plan.hpp"
#include "scan/job.hpp"

/// What the reports of several commands share.
namespace ownerguard::output {

/// `Secret team-b/copy`, safe to print.
std::string name_of(const scan::Subject& subject);

/// A label in its colour, padded so that what follows lines up.
std::string label(policy::Action action);

/// The references that a plan removes and adds, one a line.
std::string diff_of(const policy::Plan& plan);

nlohmann::ordered_json to_fields(const scan::Subject& subject);

/// Indented, and escaped to ASCII so that it holds no control code for a terminal.
std::string print_json(const nlohmann::ordered_json& document);

}  // namespace ownerguard::output
