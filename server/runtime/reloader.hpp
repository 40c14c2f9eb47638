#pragma once

#include <functional>
#include <string>
#include <vector>

#include "async/task.hpp"
#include "telemetry/metrics.hpp"

namespace ownerguard::runtime {

/// Logs and counts the attempts to replace a certificate or a policy.
class ReloadStatus {
 public:
  ReloadStatus(std::string subject, telemetry::Metrics& metrics);

  void note_loaded();
  void note_unchanged();
  /// Logged once, however often it repeats.
  void note_failure(const std::string& reason);

 private:
  std::string subject_;
  std::string failure_;
  prometheus::Counter& successes_;
  prometheus::Counter& failures_;
  prometheus::Gauge& failing_;
};

/// Loads files again whenever their content changes. Reading by path sees edits and symlink swaps alike.
class Reloader {
 public:
  using Contents = std::vector<std::string>;
  using Load = std::function<void(const Contents&)>;

  /// Loads at once, and lets that first failure throw. After a later one, the last good load stays in use.
  Reloader(ReloadStatus status, std::vector<std::string> paths, Load load);

  async::Task<> run();

 private:
  Contents read() const;

  ReloadStatus status_;
  std::vector<std::string> paths_;
  Load load_;
  Contents loaded_;
};

}  // namespace ownerguard::runtime
