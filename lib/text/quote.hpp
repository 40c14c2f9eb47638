#pragma once

#include <string>
#include <string_view>

namespace ownerguard::text {

/// Whether the text can stand between double quotes as it is, in a message or in JSON.
bool needs_no_escaping(std::string_view text);

/// Somebody else's text in double quotes: escaped for a log or a terminal, and cut if absurdly long.
std::string quote(std::string_view untrusted);

/// As quote(), without the quotes. For kinds and other words that read better bare.
std::string bare(std::string_view untrusted);

/// Escapes only control characters, for a sentence whose own quotes should stay as they are.
std::string one_line(std::string_view sentence);

}  // namespace ownerguard::text
