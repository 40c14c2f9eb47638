#pragma once

#include <map>

#include "api/client.hpp"
#include "async/task_group.hpp"
#include "policy/finding.hpp"
#include "policy/write.hpp"
#include "telemetry/metrics.hpp"

namespace ownerguard::runtime {

/// Records findings as Kubernetes Events, in the background and at a rate that no writer can raise.
class Events {
 public:
  Events(async::TaskGroup& background, api::Client& client, telemetry::Metrics& metrics);

  void record(const policy::Write& write, const policy::Rule& rule, const std::string& message);

 private:
  bool admit(const std::string& subject);
  async::Task<> send(std::string ns, std::string event);

  async::TaskGroup& background_;
  api::Client& client_;
  prometheus::Counter& sent_;
  prometheus::Counter& dropped_;
  prometheus::Counter& failed_;
  /// Each Event moves this on by a second. None is sent while it is a whole burst ahead of the clock.
  async::Time budget_used_until_;
  /// When each recent Event was sent, by the hash of its object and rule. The rate limit bounds its size.
  std::map<std::size_t, async::Time> recent_;
};

}  // namespace ownerguard::runtime
