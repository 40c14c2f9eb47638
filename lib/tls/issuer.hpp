#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tls/openssl.hpp"

namespace ownerguard::tls {

using Date = std::chrono::sys_seconds;

struct Identity {
  Certificate certificate;
  Key key;
};

/// Both are ECDSA P-256, because a burst of writes pays for a handshake on each new connection.
Identity make_authority(Date now, std::chrono::seconds lifetime);
Identity make_server_identity(const Identity& authority, const std::vector<std::string>& dns_names, Date now,
                              std::chrono::seconds lifetime);

Date expiry_of(const X509& certificate);

}  // namespace ownerguard::tls
