#pragma once

#include <array>
#include <string_view>

#include "kube/object.hpp"
#include "text/words.hpp"

namespace ownerguard::policy {

inline constexpr std::string_view controller_annotation = "ownerguard.dev/controller";
inline constexpr std::string_view copied_from_annotation = "ownerguard.dev/copied-from";
inline constexpr std::string_view filled_annotation = "ownerguard.dev/filled";

/// Where reflector and kubernetes-replicator record a copy's source, as `namespace/name`.
inline constexpr std::array<std::string_view, 2> copier_marks{
    "reflector.v1.k8s.emberstack.com/reflects",
    "replicator.v1.mittwald.de/replicate-from",
};

/// Lenient, because a rule would adopt the object of someone who wrote "None".
inline bool opts_out(const kube::Object& object) {
  std::string word = text::lower_case(kube::lookup(object.annotations, controller_annotation).value_or(""));
  std::erase_if(word, [](unsigned char letter) { return letter <= ' '; });
  return word == "none";
}

/// Annotations declare a controller on Secrets and ConfigMaps only. Opting out works everywhere.
inline bool takes_annotations(const kube::Object& object) {
  return object.api_version == "v1" && (object.kind == "Secret" || object.kind == "ConfigMap");
}

}  // namespace ownerguard::policy
