#pragma once

#include "async/task_group.hpp"

namespace ownerguard::async {

/// Work that many callers may need at once, and that goes on when one of them stops waiting.
class SingleFlight {
 public:
  /// The work runs in `background`, which must end before this object does.
  SingleFlight(TaskGroup& background, std::function<Task<>()> work)
      : background_(background), work_(std::move(work)) {}

  bool running() const { return running_; }

  /// Starts the work unless it is running, and waits for its end. False if the deadline came first.
  Task<bool> join(Time deadline) {
    if (!std::exchange(running_, true)) {
      background_.spawn(run());
    }
    if (!running_) {
      co_return true;
    }
    co_return co_await ended_.wait(deadline);
  }

 private:
  Task<> run() {
    co_await work_();
    running_ = false;
    ended_.notify();
  }

  TaskGroup& background_;
  std::function<Task<>()> work_;
  bool running_ = false;
  Signal ended_;
};

}  // namespace ownerguard::async
