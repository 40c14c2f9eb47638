#include "async/loop.hpp"

#include <algorithm>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <random>

#include "async/signal.hpp"

namespace ownerguard::async {
namespace {

namespace asio = boost::asio;

constexpr asio::use_awaitable_t<Executor> awaited;

void rethrow(const std::exception_ptr& failure) {
  if (failure) {
    std::rethrow_exception(failure);
  }
}

Task<> stop_after(Task<> main, Loop& loop) {
  co_await std::move(main);
  loop.stop();
}

struct Crew {
  const std::function<Task<>(std::size_t)>& work;
  std::size_t count = 0;
  std::size_t next = 0;
  std::size_t working = 0;
  std::exception_ptr failure;
  Signal finished;
};

Task<> work_in(Crew& crew) {
  try {
    while (crew.next < crew.count && !crew.failure) {
      co_await crew.work(crew.next++);
    }
  } catch (...) {
    crew.failure = std::current_exception();
  }
  if (--crew.working == 0) {
    crew.finished.notify();
  }
}

}  // namespace

void Loop::run_to_end(Task<> main) {
  spawn(stop_after(std::move(main), *this));
  std::exception_ptr failure;
  try {
    run();
  } catch (...) {
    failure = std::current_exception();
  }
  shutdown();
  rethrow(failure);
}

void Loop::spawn(Task<> task) {
  asio::co_spawn(get_executor(), std::move(task), rethrow);
}

Task<Loop*> this_loop() {
  const Executor executor = co_await asio::this_coro::executor;
  co_return static_cast<Loop*>(&executor.context());
}

Task<> sleep_until(Time time) {
  asio::steady_timer timer(co_await asio::this_coro::executor, time);
  co_await timer.async_wait(awaited);
}

Task<> sleep_for(Clock::duration duration) {
  return sleep_until(Clock::now() + duration);
}

Task<> yield() {
  const Executor executor = co_await asio::this_coro::executor;
  co_await asio::post(executor, awaited);
}

Task<> termination() {
  asio::signal_set signals(co_await asio::this_coro::executor, SIGTERM, SIGINT);
  co_await signals.async_wait(awaited);
}

Task<> for_each_index(std::size_t count, std::size_t width, const std::function<Task<>(std::size_t)>& work) {
  if (count == 1) {
    co_await work(0);
    co_return;
  }
  Loop* loop = co_await this_loop();
  const std::size_t workers = std::min(count, width);
  Crew crew{.work = work, .count = count, .working = workers};
  for (std::size_t i = 0; i < workers; ++i) {
    loop->spawn(work_in(crew));
  }
  while (crew.working > 0) {
    co_await crew.finished.wait(Time::max());
  }
  rethrow(crew.failure);
}

Clock::duration jitter(Clock::duration duration) {
  thread_local std::minstd_rand random(std::random_device{}());
  return Clock::duration(
      std::uniform_int_distribution<Clock::rep>(duration.count() / 2, duration.count())(random));
}

}  // namespace ownerguard::async
