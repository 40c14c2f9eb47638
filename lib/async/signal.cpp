#include "async/signal.hpp"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace ownerguard::async {

namespace asio = boost::asio;

struct Signal::Waiter : Hook {
  Waiter(const Executor& executor, Time deadline) : timer(executor, deadline) {}

  asio::steady_timer timer;
};

Task<bool> Signal::wait(Time deadline) {
  if (Clock::now() >= deadline) {
    co_return false;
  }
  const Executor executor = co_await asio::this_coro::executor;
  Waiter waiter(executor, deadline);
  waiters_.push_back(waiter);
  boost::system::error_code cancelled;
  co_await waiter.timer.async_wait(asio::redirect_error(asio::use_awaitable_t<Executor>(), cancelled));
  co_return !waiter.is_linked();
}

void Signal::notify() {
  while (!waiters_.empty()) {
    notify_one();
  }
}

void Signal::notify_one() {
  if (!waiters_.empty()) {
    waiters_.pop_front_and_dispose([](Hook* waiter) { static_cast<Waiter*>(waiter)->timer.cancel(); });
  }
}

}  // namespace ownerguard::async
