#pragma once

#include <memory>

#include "admission/response.hpp"
#include "policy/policy.hpp"
#include "tls/context.hpp"

namespace ownerguard::webhook {

/// What the server is running with at this moment.
struct Status {
  admission::Mode mode = admission::Mode::enforce;
  std::shared_ptr<const policy::Policy> policy =
      std::make_shared<policy::Policy>();  ///< A review keeps the one it began with.
  tls::Context certificate;
  bool discovered = false;
  bool draining = false;

  /// Once it has been true, only draining makes it false: all replicas would go unready together otherwise.
  bool ready() const { return certificate && discovered && !draining; }

  std::string_view mode_name() const { return mode == admission::Mode::enforce ? "enforce" : "warn"; }

  /// The body of /readyz?verbose.
  std::string report() const;
};

}  // namespace ownerguard::webhook
