#pragma once

#include "async/task_group.hpp"

namespace ownerguard::async {

/// The event loop. Its thread owns every object in the program, so nothing is locked.
class Loop : public boost::asio::io_context {
 public:
  Loop() : io_context(1), background_(get_executor()) {}

  /// Runs until `main` ends, and rethrows what it or a background task threw. Call it once.
  void run_to_end(Task<> main);

  /// For tasks that may last as long as `main`. They have all ended when run_to_end() returns.
  TaskGroup& background() { return background_; }

 private:
  TaskGroup background_;
};

Task<> sleep_until(Time time);
Task<> sleep_for(Clock::duration duration);

/// Lets everything else that is ready run first.
Task<> yield();

/// Waits for SIGTERM or SIGINT.
Task<> termination();

/// Between half of `duration` and all of it, so that replicas do not act in step.
Clock::duration jitter(Clock::duration duration);

}  // namespace ownerguard::async
