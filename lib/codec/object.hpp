#pragma once

#include <string>

#include "kube/object.hpp"

namespace ownerguard::codec {

/// The type and metadata of one JSON object. Throws DecodeError.
kube::Object decode_object(std::string& json);

}  // namespace ownerguard::codec
