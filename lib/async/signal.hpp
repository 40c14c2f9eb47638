#pragma once

#include <boost/intrusive/list.hpp>

#include "async/task.hpp"

namespace ownerguard::async {

/// A condition variable for tasks. Waiters check their condition in a loop.
class Signal {
 public:
  /// False if the deadline came first, or the task was cancelled.
  Task<bool> wait(Time deadline);

  /// Wakes every waiter.
  void notify();

  /// Wakes the waiter that has waited longest.
  void notify_one();

 private:
  using Hook = boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;
  struct Waiter;

  boost::intrusive::list<Hook, boost::intrusive::constant_time_size<false>> waiters_;
};

}  // namespace ownerguard::async
