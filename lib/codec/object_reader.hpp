#pragma once

#include <string_view>
#include <vector>

#include "codec/json_reader.hpp"
#include "kube/object.hpp"

namespace ownerguard::codec {

/// An object's top-level members other than its type, metadata and status, as views of the raw JSON.
using Content = std::vector<std::pair<std::string_view, std::string_view>>;

/// Reads an object's type and metadata. The rest is skipped, or noted in `content` if that is given.
kube::Object read_object(Value value, Content* content = nullptr);

}  // namespace ownerguard::codec
