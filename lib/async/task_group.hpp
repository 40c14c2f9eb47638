#pragma once

#include <boost/asio/cancellation_signal.hpp>
#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <vector>

#include "async/signal.hpp"

namespace ownerguard::async {

/// Tasks that run side by side and end together. run() returns only when every one of them has ended, even
/// if one throws or the caller is cancelled. So a task may use anything that outlives that call.
class TaskGroup {
 public:
  enum class Until : std::uint8_t { first_ends, all_end };

  explicit TaskGroup(const Executor& executor) : executor_(executor) {}
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;

  /// Runs `tasks`, then cancels whatever is left and waits for it. Rethrows the first exception, which
  /// cancels the rest too. Call it once.
  Task<> run(std::vector<Task<>> tasks, Until until);

  /// The same, for one main task that spawns the others.
  Task<> run(Task<> main);

  /// Adds a background task while run() is in progress. It starts at once, unless the group is ending.
  void spawn(Task<> task) { start(std::move(task), false); }

 private:
  void start(Task<> task, bool awaited);
  void cancel();

  Executor executor_;
  std::list<boost::asio::cancellation_signal> running_;
  std::size_t awaited_ = 0;  ///< How many more of run()'s own tasks must end.
  bool cancelled_ = false;
  std::exception_ptr failure_;
  Signal task_ended_;
};

/// Runs both until one ends, and cancels the other.
Task<> first_of(Task<> one, Task<> other);

/// Calls `work(0)` to `work(count - 1)`, at most `width` at a time, and rethrows the first exception.
Task<> for_each_index(std::size_t count, std::size_t width, const std::function<Task<>(std::size_t)>& work);

}  // namespace ownerguard::async
