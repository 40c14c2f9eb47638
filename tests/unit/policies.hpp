#pragma once

#include <string>

#include "files/policy_file.hpp"
#include "policy/controller/annotations.hpp"
#include "policy/controller/record.hpp"
#include "unit/world.hpp"

/// Short ways to declare a controller.
namespace ownerguard::test {

inline const std::string controller_key(policy::controller_annotation);
inline const std::string copied_from_key(policy::copied_from_annotation);
inline const std::string filled_key(policy::filled_annotation);
inline const std::string reflects_key(policy::copier_marks.front());

inline policy::Policy policy_of(const std::string& yaml) {
  return files::parse_policy(yaml, "policy.yaml");
}

/// A policy whose one rule, "r", matches Secrets and ClusterRoles and has these other keys.
inline policy::Policy rule(const std::string& keys) {
  return policy_of("controllers: [{name: r, match: {resources: [secrets, 'clusterroles.*']}, " + keys + "}]");
}

inline const policy::Origin by_annotation = policy::AnnotationOrigin{controller_key};
inline const policy::Origin by_rule = policy::RuleOrigin{"r"};

/// The record of having filled in `controller` on the Secret "copy". In `replaces`, an entry for the
/// controller itself is the one that its writer wrote, and any other was displaced.
inline std::string record_of(const std::string& controller, std::string_view replaces = "",
                             const policy::Origin& origin = by_annotation) {
  policy::Record record{.uid = "uid-" + controller, .ns = "here", .name = "copy", .origin = origin};
  for (const kube::OwnerReference& entry : references(replaces)) {
    if (entry.uid == record.uid) {
      record.original = entry;
    } else {
      record.displaced.push_back(entry);
    }
  }
  return record.to_string();
}

/// The same record, written for another Secret.
inline std::string foreign_record_of(const std::string& controller, const std::string& ns,
                                     const std::string& name) {
  return policy::Record{.uid = "uid-" + controller, .ns = ns, .name = name, .origin = by_annotation}
      .to_string();
}

inline kube::StringMap wants(const std::string& owner) {
  return {{controller_key, owner}};
}

inline kube::StringMap wants(const std::string& owner, const std::string& record) {
  return {{controller_key, owner}, {filled_key, record}};
}

}  // namespace ownerguard::test
