#pragma once

#include <utility>  // Boost 1.81's awaitable.hpp uses std::exchange without it.

#include <boost/asio/awaitable.hpp>
#include <boost/asio/error.hpp>
#include <boost/asio/io_context.hpp>
#include <chrono>

namespace ownerguard::async {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Executor = boost::asio::io_context::executor_type;

/// A coroutine on the one event loop.
///
/// GCC 12 destroys braced aggregates and capturing lambdas twice when they are temporaries in a co_await
/// expression. Give such an argument a name first.
template <class Result = void>
using Task = boost::asio::awaitable<Result, Executor>;

/// In a task that has been cancelled, every co_await throws this.
inline boost::system::system_error cancellation() {
  return boost::system::system_error(make_error_code(boost::asio::error::operation_aborted));
}

/// For the start of a handler that would otherwise take a cancellation for a failure.
inline void rethrow_if_cancellation(const std::exception& error) {
  const auto* system = dynamic_cast<const boost::system::system_error*>(&error);
  if (system != nullptr && system->code() == boost::asio::error::operation_aborted) {
    throw cancellation();
  }
}

}  // namespace ownerguard::async
