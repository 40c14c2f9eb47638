#include "async/task_group.hpp"

#include <algorithm>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>

namespace ownerguard::async {
namespace {

namespace asio = boost::asio;

Task<> work_through(std::size_t& next, std::size_t count, const std::function<Task<>(std::size_t)>& work) {
  while (next < count) {
    const std::size_t position = next++;
    co_await work(position);
  }
}

}  // namespace

Task<> TaskGroup::run(std::vector<Task<>> tasks, Until until) {
  awaited_ = until == Until::first_ends ? 1 : tasks.size();
  for (Task<>& task : tasks) {
    start(std::move(task), true);
  }
  // If the caller is cancelled, it must still wait here for the tasks that use its variables.
  co_await asio::this_coro::throw_if_cancelled(false);
  const asio::cancellation_state caller = co_await asio::this_coro::cancellation_state;
  while (!running_.empty()) {
    co_await task_ended_.wait(Time::max());
    if (caller.cancelled() != asio::cancellation_type::none) {
      cancel();
    }
  }
  co_await asio::this_coro::throw_if_cancelled(true);
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  if (caller.cancelled() != asio::cancellation_type::none) {
    throw cancellation();
  }
}

Task<> TaskGroup::run(Task<> main) {
  std::vector<Task<>> tasks;
  tasks.push_back(std::move(main));
  return run(std::move(tasks), Until::first_ends);
}

void TaskGroup::start(Task<> task, bool awaited) {
  if (cancelled_) {
    return;
  }
  const auto place = running_.emplace(running_.end());
  const auto on_end = [this, place, awaited](const std::exception_ptr& failure) {
    running_.erase(place);
    if (failure && !cancelled_) {  // After that, an exception is only the cancellation at work.
      failure_ = failure;
    }
    if (failure || (awaited && !cancelled_ && --awaited_ == 0)) {
      cancel();
    }
    if (running_.empty()) {
      task_ended_.notify();
    }
  };
  asio::co_spawn(executor_, std::move(task), asio::bind_cancellation_slot(place->slot(), on_end));
}

void TaskGroup::cancel() {
  if (!std::exchange(cancelled_, true)) {
    for (asio::cancellation_signal& task : running_) {
      task.emit(asio::cancellation_type::terminal);
    }
  }
}

Task<> first_of(Task<> one, Task<> other) {
  TaskGroup group(co_await asio::this_coro::executor);
  std::vector<Task<>> both;
  both.push_back(std::move(one));
  both.push_back(std::move(other));
  co_await group.run(std::move(both), TaskGroup::Until::first_ends);
}

Task<> for_each_index(std::size_t count, std::size_t width, const std::function<Task<>(std::size_t)>& work) {
  if (count == 1) {
    co_await work(0);
    co_return;
  }
  TaskGroup group(co_await asio::this_coro::executor);
  std::size_t next = 0;
  std::vector<Task<>> workers(std::min(count, width));
  std::ranges::generate(workers, [&] { return work_through(next, count, work); });
  co_await group.run(std::move(workers), TaskGroup::Until::all_end);
}

}  // namespace ownerguard::async
