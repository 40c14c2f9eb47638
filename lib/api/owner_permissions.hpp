#pragma once

#include "api/client.hpp"
#include "kube/outcomes.hpp"

namespace ownerguard::api {

/// Finds out whether the API server runs OwnerReferencesPermissionEnforcement. No API lists the admission
/// plugins, but a stable metric has a series for each. /metrics is large, so the answer is remembered.
class OwnerPermissionsProbe {
 public:
  OwnerPermissionsProbe(Client& client, async::TaskGroup& background)
      : client_(client), reading_(background, [this] { return read_metrics(); }) {}

  async::Task<kube::OwnerPermissions> get(async::Time deadline);

 private:
  async::Task<> read_metrics();

  Client& client_;
  async::SingleFlight reading_;
  kube::OwnerPermissions answer_ = kube::OwnerPermissions::unknown;
  async::Time valid_until_;
};

}  // namespace ownerguard::api
