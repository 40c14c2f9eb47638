#pragma once

#include <map>

#include "async/loop.hpp"
#include "cluster/api_client.hpp"
#include "policy/finding.hpp"
#include "policy/write.hpp"
#include "telemetry/metrics.hpp"

namespace ownerguard::webhook {

/// Records findings as Kubernetes Events, in the background and at a rate that no writer can raise.
class Events {
 public:
  Events(async::Loop& loop, cluster::ApiClient& api, telemetry::Metrics& metrics);

  void record(const policy::Write& write, policy::Rule rule, const std::string& message);

 private:
  bool admit(const std::string& subject);
  async::Task<> send(std::string ns, std::string event);

  async::Loop& loop_;
  cluster::ApiClient& api_;
  prometheus::Counter& sent_;
  prometheus::Counter& dropped_;
  prometheus::Counter& failed_;
  async::Time paid_until_;                     ///< Each Event moves this on by a second.
  std::map<std::size_t, async::Time> recent_;  ///< By the hash of object and rule. The rate bounds its size.
};

}  // namespace ownerguard::webhook
