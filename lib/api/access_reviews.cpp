#include "api/access_reviews.hpp"

#include <nlohmann/json.hpp>

namespace ownerguard::api {
namespace {

using async::Clock;
using async::Task;
using nlohmann::json;

constexpr std::chrono::seconds memory{2};

// Together these bound what is remembered to 4 MiB.
constexpr std::size_t most_remembered = 1024;
constexpr std::size_t longest_remembered = 4096;

std::string access_review(const kube::User& user, const kube::Access& access) {
  const json attributes{{"verb", access.verb},
                        {"group", access.group},
                        {"resource", access.plural},
                        {"namespace", access.ns},
                        {"name", access.name}};
  const json spec{{"user", user.name},
                  {"uid", user.uid},
                  {"groups", user.groups},
                  {"extra", user.extra},
                  {"resourceAttributes", attributes}};
  return json{{"apiVersion", "authorization.k8s.io/v1"}, {"kind", "SubjectAccessReview"}, {"spec", spec}}
      .dump(-1, ' ', false, json::error_handler_t::replace);
}

kube::Permission to_permission(const Result<Response>& response) {
  if (!response) {
    const Error error = response.error();
    return kube::Unavailable{error.has_code(403) ? "ownerguard may not create subjectaccessreviews"
                                                 : error.summary()};
  }
  const json review = json::parse(response->body, nullptr, false);
  const json::json_pointer allowed("/status/allowed");
  if (!review.contains(allowed)) {
    return kube::Unavailable{"the answer is not a SubjectAccessReview"};
  }
  return review[allowed] == true ? kube::Permission(kube::Allowed{}) : kube::Forbidden{};
}

}  // namespace

Task<kube::Permission> AccessReviews::may(const kube::User& user, const kube::Access& access,
                                          async::Time deadline) {
  if (Clock::now() >= forget_at_ || allowed_.size() >= most_remembered) {
    allowed_.clear();
    forget_at_ = Clock::now() + memory;
  }
  kube::Access to_every_object = access;
  to_every_object.name.clear();
  const std::string broad_review = access_review(user, to_every_object);
  if (allowed_.contains(broad_review)) {
    co_return kube::Allowed();
  }
  const async::Time valid_until = forget_at_;
  const kube::Permission permission = co_await send(broad_review, deadline);
  if (permission.is<kube::Allowed>() && valid_until == forget_at_ &&
      broad_review.size() <= longest_remembered) {
    allowed_.insert(broad_review);
  }
  if (!permission.is<kube::Forbidden>() || access.name.empty()) {
    co_return permission;
  }
  const std::string review = access_review(user, access);  // A role may grant this one name.
  co_return co_await send(review, deadline);
}

Task<kube::Permission> AccessReviews::send(const std::string& review, async::Time deadline) {
  static const kube::Resource reviews{
      .group = "authorization.k8s.io", .version = "v1", .plural = "subjectaccessreviews"};
  const async::Budget::Share turn = co_await turns_.take(1, deadline);
  if (!turn) {
    co_return kube::Unavailable{"too many access reviews are waiting"};
  }
  Call call;
  call.method = "POST";
  call.path = path_to(reviews, "");
  call.body = review;
  call.deadline = deadline;
  co_return to_permission(co_await client_.send(call));
}

}  // namespace ownerguard::api
