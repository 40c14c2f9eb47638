#include "async/loop.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <random>

namespace ownerguard::async {
namespace {

namespace asio = boost::asio;

constexpr asio::use_awaitable_t<Executor> awaited;

}  // namespace

void Loop::run_to_end(Task<> main) {
  std::exception_ptr failure;
  asio::co_spawn(get_executor(), background_.run(std::move(main)), [&](const std::exception_ptr& thrown) {
    failure = thrown;
    stop();
  });
  run();
  if (failure) {
    std::rethrow_exception(failure);
  }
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

Clock::duration jitter(Clock::duration duration) {
  thread_local std::minstd_rand random(std::random_device{}());
  return Clock::duration(
      std::uniform_int_distribution<Clock::rep>(duration.count() / 2, duration.count())(random));
}

}  // namespace ownerguard::async
