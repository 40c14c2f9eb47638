#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ownerguard::admission {

/// The lines in which to send these messages, so that the API server passes every line on whole. It drops a
/// warning that repeats another, and once a write's warnings pass 4,096 characters it cuts them short.
///
/// A long message continues on further lines. Messages that do not fit are counted in a last line, as so
/// many more of `noun`.
std::vector<std::string> fit_warnings(const std::vector<std::string>& messages, std::string_view noun);

}  // namespace ownerguard::admission
