#pragma once

#include <utility>  // Boost 1.81's awaitable.hpp uses std::exchange without it.

#include <boost/asio/awaitable.hpp>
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

/// What every co_await throws in a task that has been cancelled. It is a std::runtime_error.
using Cancelled = boost::system::system_error;

}  // namespace ownerguard::async
