#pragma once

#include <string>

#include "config/policy_file.hpp"
#include "policy/annotations.hpp"
#include "policy/filled_record.hpp"
#include "unit/world.hpp"

/// Short ways to declare a controller.
namespace ownerguard::test {

inline const std::string controller_key(policy::controller_annotation);
inline const std::string copied_from_key(policy::copied_from_annotation);
inline const std::string filled_key(policy::filled_annotation);
inline const std::string reflects_key(policy::copier_marks.front());

inline policy::Policy policy_of(const std::string& yaml) {
  return config::parse_policy(yaml, "policy.yaml");
}

/// A policy whose one rule, "r", matches Secrets and ClusterRoles and has these other keys.
inline policy::Policy rule(const std::string& keys) {
  return policy_of("controllers: [{name: r, match: {resources: [secrets, 'clusterroles.*']}, " + keys + "}]");
}

/// The record of having filled in `controller` on the Secret "copy".
inline std::string record_of(const std::string& controller, std::string_view replaces = "",
                             const std::string& ns = "here", const std::string& name = "copy") {
  return policy::FilledRecord{"uid-" + controller, ns, name, "", references(replaces)}.to_string();
}

}  // namespace ownerguard::test
