#pragma once

#include "check/checker.hpp"

namespace ownerguard::check {

/// One thing that the webhook would say of a manifest.
struct Remark {
  std::string id;  ///< A rule's, `controller`, `annotation` or `unchecked-owner`.
  policy::Action action;
  int line;
  std::string message;
};

std::vector<Remark> remarks_on(const Result& result);

class Report {
 public:
  Report(std::vector<Result> results, std::size_t skipped);

  const std::vector<Result>& results() const { return results_; }
  std::size_t denied() const { return denied_; }
  std::size_t warned() const { return warned_; }

  /// Leaves out the objects of which there is nothing to say.
  std::string table() const;
  std::string json() const;

 private:
  std::vector<Result> results_;
  std::size_t skipped_;
  std::size_t denied_ = 0;
  std::size_t warned_ = 0;
  std::size_t patched_ = 0;
};

}  // namespace ownerguard::check
