#pragma once

#include <string>
#include <vector>

#include "files/node.hpp"
#include "kube/object.hpp"

/// What applying a manifest would make of a stored object, as nearly as can be told without doing it.
namespace ownerguard::check {

/// Labels and annotations are merged. References that the manifest lists replace the stored ones, except
/// the one that we filled in: no field manager owns that one, so an apply leaves it.
kube::Object applied(const kube::Object& manifest, const kube::Object& stored);

/// The top-level keys of the content in which the manifest sets something to a new value.
std::vector<std::string> changed_keys(const files::Node& manifest, const std::string& stored_json);

}  // namespace ownerguard::check
