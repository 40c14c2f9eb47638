#pragma once

#include <string>
#include <vector>

#include "kube/resource.hpp"

namespace ownerguard::codec {

/// The answer of /api or /apis.
struct Discovered {
  std::vector<kube::Resource> resources;  ///< Each group's preferred version first.
  std::vector<std::string> stale;         ///< The apiVersions whose server does not answer.
};

/// Decodes an APIGroupDiscoveryList. Throws DecodeError.
Discovered decode_discovery(std::string& json);

}  // namespace ownerguard::codec
