#pragma once

#include <memory>

#include "async/loop.hpp"
#include "audit/job.hpp"
#include "cluster/api_client.hpp"
#include "cluster/snapshot.hpp"
#include "commands/options.hpp"

namespace ownerguard::commands {

policy::Policy load_policy(const Inputs& inputs);

/// The cluster or the snapshot that a command works on, with the loop to do it in.
class Target {
 public:
  /// A snapshot leaves out the files in `excluded`. Throws if there is neither.
  explicit Target(const Inputs& inputs, cluster::Snapshot::Keep keep = cluster::Snapshot::Keep::metadata,
                  const std::vector<config::InputFile>& excluded = {});

  async::Loop& loop() { return loop_; }
  cluster::Source& source() { return *source_; }
  /// Null for a snapshot.
  cluster::ApiClient* api() { return api_; }

  /// `given`, or else the context's, or else nothing.
  std::string choose_namespace(const std::string& given) const;

  audit::Job job(const AuditOptions& options, const policy::Policy& policy);

  /// Reads discovery, then runs the task. Call it once.
  template <class Result>
  Result run(async::Task<Result> task) {
    Result result;
    loop_.run_to_end(discover_then(std::move(task), result));
    return result;
  }

 private:
  template <class Result>
  async::Task<> discover_then(async::Task<Result> task, Result& result) {
    co_await discover();
    result = co_await std::move(task);
  }

  async::Task<> discover();

  async::Loop loop_;
  std::unique_ptr<cluster::Source> source_;
  cluster::ApiClient* api_ = nullptr;
};

}  // namespace ownerguard::commands
