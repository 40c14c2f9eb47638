#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tls/context.hpp"

namespace ownerguard::api {

/// A program that prints an ExecCredential.
struct CredentialPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  std::vector<std::pair<std::string, std::string>> environment;
  std::string install_hint;
  bool wants_cluster_info = false;
  bool may_interact = true;
};

/// How to reach an API server, and as whom.
struct Connection {
  std::string server;
  std::string tls_server_name;
  bool verify = true;
  tls::Material tls;
  std::string token;
  std::string token_file;  ///< Reread as it rotates.
  std::optional<CredentialPlugin> plugin;
  std::vector<std::pair<std::string, std::string>> impersonation;  ///< As headers.
  std::string ns = "default";
};

struct ConnectionFlags {
  std::string kubeconfig;
  std::string context;
  std::string service_account_dir = "/var/run/secrets/kubernetes.io/serviceaccount";
};

/// As kubectl: --kubeconfig, else the files in KUBECONFIG merged, else ~/.kube/config, else the Pod's own
/// account. Nothing if there is none of them. Throws if the one that is there cannot be used.
std::optional<Connection> find_connection(const ConnectionFlags& flags);

}  // namespace ownerguard::api
