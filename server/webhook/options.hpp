#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "admission/response.hpp"

namespace ownerguard::webhook {

/// Certificates that the replicas make for themselves.
struct SelfIssued {
  std::string secret;  ///< `namespace/name`. Empty if certificates come from files.
  std::vector<std::string> dns_names;
  std::string webhook_configuration;
  std::chrono::milliseconds certificate_lifetime{};
  std::chrono::milliseconds authority_lifetime{};
};

struct Options {
  std::string listen = ":9443";
  std::string admin_listen = ":8080";
  std::string policy_file;
  admission::Mode mode = admission::Mode::enforce;
  std::string cert_dir;
  SelfIssued self_issued;
  std::string client_ca;
  std::size_t max_body = 20U << 20U;  ///< Escaping can take the update of a 1 MiB ConfigMap to 12 MiB.
  std::chrono::milliseconds drain{};
};

}  // namespace ownerguard::webhook
