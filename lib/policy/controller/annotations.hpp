#pragma once

#include <array>
#include <string_view>

namespace ownerguard::policy {

inline constexpr std::string_view annotation_prefix = "ownerguard.dev/";
inline constexpr std::string_view controller_annotation = "ownerguard.dev/controller";
inline constexpr std::string_view copied_from_annotation = "ownerguard.dev/copied-from";
inline constexpr std::string_view filled_annotation = "ownerguard.dev/filled";

inline constexpr std::array our_annotations{controller_annotation, copied_from_annotation, filled_annotation};

/// Where reflector and kubernetes-replicator record a copy's source, as `namespace/name`.
inline constexpr std::array<std::string_view, 2> copier_marks{
    "reflector.v1.k8s.emberstack.com/reflects",
    "replicator.v1.mittwald.de/replicate-from",
};

}  // namespace ownerguard::policy
