#pragma once

#include <functional>

#include "async/task.hpp"

namespace ownerguard::async {

/// The event loop. Its thread owns every object in the program, so nothing is locked.
class Loop : public boost::asio::io_context {
 public:
  Loop() : io_context(1) {}

  /// Runs until `main` ends and rethrows what it threw. Tasks that are still suspended are then destroyed,
  /// so call this once, and while everything that they refer to is alive.
  void run_to_end(Task<> main);

  /// Starts a task in the background. An exception that escapes it ends run_to_end().
  void spawn(Task<> task);
};

/// The loop that is running this task.
Task<Loop*> this_loop();

Task<> sleep_until(Time time);
Task<> sleep_for(Clock::duration duration);

/// Lets everything else that is ready run first.
Task<> yield();

/// Waits for SIGTERM or SIGINT.
Task<> termination();

/// Calls `work(0)` to `work(count - 1)`, at most `width` at a time, and rethrows the first exception.
Task<> for_each_index(std::size_t count, std::size_t width, const std::function<Task<>(std::size_t)>& work);

/// Between half of `duration` and all of it, so that replicas do not act in step.
Clock::duration jitter(Clock::duration duration);

}  // namespace ownerguard::async
