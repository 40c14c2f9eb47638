#pragma once

#include <string>

#include "api/kubeconfig.hpp"
#include "api/result.hpp"
#include "async/task.hpp"

namespace ownerguard::api {

struct Credential {
  std::string token;
  std::string certificate;
  std::string key;

  bool operator==(const Credential&) const = default;
};

/// Runs a kubeconfig's `exec` plugin, and kills it after `timeout`. One that may be asking a person at a
/// terminal gets at least five minutes. An error names the plugin.
async::Task<Result<Credential>> run_plugin(const CredentialPlugin& plugin, const Connection& connection,
                                           async::Clock::duration timeout);

}  // namespace ownerguard::api
