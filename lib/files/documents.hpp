#pragma once

#include <string>
#include <vector>

#include "files/node.hpp"

namespace ownerguard::files {

/// The documents in a YAML or JSON text, leaving out empty ones. Throws FileError, which names `file` and
/// never quotes the text: it may hold Secret data.
std::vector<Node> parse_documents(const std::string& text, const std::string& file);

}  // namespace ownerguard::files
