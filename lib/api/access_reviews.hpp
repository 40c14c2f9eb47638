#pragma once

#include <unordered_set>

#include "api/client.hpp"
#include "async/budget.hpp"
#include "kube/access.hpp"
#include "kube/outcomes.hpp"

namespace ownerguard::api {

/// Asks the API server what a writer may do, by SubjectAccessReview.
///
/// A tool writes many objects in a row, and each review is one more request that a write waits for. So a
/// right to every object of a resource in a namespace is remembered for up to two seconds. A refusal never
/// is.
class AccessReviews {
 public:
  explicit AccessReviews(Client& client) : client_(client) {}

  async::Task<kube::Permission> may(const kube::User& user, const kube::Access& access, async::Time deadline);

 private:
  async::Task<kube::Permission> send(const std::string& review, async::Time deadline);

  Client& client_;
  async::Budget turns_{16};
  /// The reviews themselves, since each holds the writer's whole identity.
  std::unordered_set<std::string> allowed_;
  async::Time forget_at_;
};

}  // namespace ownerguard::api
