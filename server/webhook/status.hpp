#pragma once

#include <memory>

#include "admission/response.hpp"
#include "policy/spec/policy.hpp"
#include "tls/context.hpp"

namespace ownerguard::webhook {

/// What the server is running with at this moment.
struct Status {
  admission::Mode mode = admission::Mode::enforce;
  /// A review keeps the policy that it began with.
  std::shared_ptr<const policy::Policy> policy = std::make_shared<policy::Policy>();
  tls::Context certificate;
  bool discovered = false;
  bool draining = false;

  /// After start-up, readiness does not depend on the API server. If it did, all replicas would go unready
  /// together.
  bool ready() const { return certificate && discovered && !draining; }

  std::string_view mode_name() const { return mode == admission::Mode::enforce ? "enforce" : "warn"; }

  /// The body of /readyz?verbose.
  std::string report() const;
};

}  // namespace ownerguard::webhook
