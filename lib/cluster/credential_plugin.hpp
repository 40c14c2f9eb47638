#pragma once

#include <string>

#include "config/kubeconfig.hpp"

namespace ownerguard::cluster {

struct Credential {
  std::string token;
  std::string certificate;
  std::string key;

  bool operator==(const Credential&) const = default;
};

/// Runs a kubeconfig's `exec` plugin and waits for it. Throws an error that names the plugin.
Credential run_plugin(const config::CredentialPlugin& plugin, const config::Connection& connection);

}  // namespace ownerguard::cluster
