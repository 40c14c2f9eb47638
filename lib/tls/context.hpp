#pragma once

#include <openssl/types.h>

#include <chrono>
#include <memory>
#include <string>

namespace ownerguard::tls {

/// Each connection holds on to the context that it began with, so a new one can be swapped in at any time.
using Context = std::shared_ptr<SSL_CTX>;

/// All in PEM.
struct Material {
  std::string certificate;  ///< Ours, then its chain.
  std::string key;
  std::string authorities;  ///< Whom to trust for the peer's certificate.

  bool operator==(const Material&) const = default;
};

/// With authorities, it asks for a client certificate. It accepts a client that sends none, as probes do.
Context make_server_context(const Material& material);

/// Without authorities, it trusts the system's.
Context make_client_context(const Material& material, bool verify);

std::chrono::sys_seconds expiry_of(const Context& context);

}  // namespace ownerguard::tls
