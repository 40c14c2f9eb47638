#pragma once

#include <memory>

#include "async/signal.hpp"

namespace ownerguard::async {

/// A counting semaphore: so many bytes in flight, or so many requests at once.
class Budget {
 public:
  explicit Budget(std::size_t total) : free_(total) {}

  struct Refund {
    std::size_t amount;

    void operator()(Budget* budget) const {
      budget->free_ += amount;
      if (amount == 1) {
        budget->refunded_.notify_one();
      } else {
        budget->refunded_.notify();
      }
    }
  };

  /// Gives its amount back when it is destroyed.
  using Share = std::unique_ptr<Budget, Refund>;

  /// Null if the deadline came first.
  Task<Share> take(std::size_t amount, Time deadline) {
    while (free_ < amount) {
      const bool refunded = co_await refunded_.wait(deadline);
      if (!refunded) {
        co_return Share();
      }
    }
    free_ -= amount;
    co_return Share(this, Refund{amount});
  }

 private:
  std::size_t free_;
  Signal refunded_;
};

}  // namespace ownerguard::async
