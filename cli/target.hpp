#pragma once

#include <memory>

#include "api/client.hpp"
#include "api/snapshot.hpp"
#include "async/loop.hpp"
#include "options.hpp"
#include "scan/job.hpp"

namespace ownerguard::cli {

policy::Policy load_policy(const Inputs& inputs);

/// The cluster or the snapshot that a command works on, with the loop to do it in.
class Target {
 public:
  /// A snapshot leaves out the files in `excluded`. Throws if there is neither.
  explicit Target(const Inputs& inputs, api::Snapshot::Keep keep = api::Snapshot::Keep::metadata,
                  const std::vector<files::InputFile>& excluded = {});

  async::Loop& loop() { return loop_; }
  api::Source& source() { return *source_; }
  /// Null for a snapshot.
  api::Client* client() { return client_; }

  /// `given`, or else the context's, or else nothing.
  std::string choose_namespace(const std::string& given) const;

  scan::Job job(const AuditOptions& options, const policy::Policy& policy);

  /// Reads discovery, then runs the task. Call it once.
  void run(async::Task<> task) { loop_.run_to_end(discover_then(std::move(task))); }

 private:
  async::Task<> discover_then(async::Task<> task);

  async::Loop loop_;
  std::unique_ptr<api::Source> source_;
  api::Client* client_ = nullptr;
};

}  // namespace ownerguard::cli
