#include "cluster/cluster.hpp"

#include <nlohmann/json.hpp>

#include "cluster/listing.hpp"
#include "kube/names.hpp"
#include "text/quote.hpp"

namespace ownerguard::cluster {
namespace {

using async::Task;
using nlohmann::json;
using State = kube::Lookup::State;

constexpr std::size_t requests_per_kind = 16;
constexpr const char* queue_too_long = "too many lookups of this kind are waiting";

/// No API server holds such an object, and some would answer the question with an error.
bool cannot_exist(const std::string& ns, const std::string& name) {
  constexpr std::size_t longest_name = 8192;
  return !kube::is_possible_name(name) || name.size() > longest_name ||
         (!ns.empty() && !kube::is_subdomain(ns));
}

kube::Lookup failed_lookup(const kube::Resource& resource, const Reply& reply) {
  if (reply.status == 403) {
    return {.state = State::unreadable,
            .reason = "ownerguard may not list " + text::bare(resource.qualified_name())};
  }
  if (reply.status == 405 || reply.status == 400) {
    return {.state = State::unreadable,
            .reason = text::bare(resource.qualified_name()) + " cannot be listed by name"};
  }
  return {.state = State::unknown, .reason = reply.problem()};
}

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

kube::Permission to_permission(const Reply& reply) {
  const json review = json::parse(reply.body, nullptr, false);
  const json::json_pointer allowed("/status/allowed");
  if (!reply.ok() || !review.contains(allowed)) {
    return {.reason =
                reply.status == 403 ? "ownerguard may not create subjectaccessreviews" : reply.problem()};
  }
  return {.state =
              review[allowed] == true ? kube::Permission::State::granted : kube::Permission::State::refused};
}

}  // namespace

Task<async::Budget::Share> Cluster::take_turn(const kube::Resource& resource, async::Time deadline) {
  return turns_.try_emplace(resource.qualified_name(), requests_per_kind).first->second.take(1, deadline);
}

Task<kube::Lookup> Cluster::read(const kube::Resource& resource, const std::string& ns,
                                 const std::string& name, async::Time deadline) {
  kube::Lookup lookup;
  lookup.state = State::absent;
  if (cannot_exist(ns, name)) {
    co_return lookup;
  }
  const async::Budget::Share turn = co_await take_turn(resource, deadline);
  if (!turn) {
    lookup.state = State::unknown;
    lookup.reason = queue_too_long;
    co_return lookup;
  }
  const codec::VisitObject keep = [&](kube::Object& object) {
    if (object.name == name) {  // An aggregated API may ignore the selector.
      lookup.state = State::found;
      lookup.object = std::move(object);
    }
  };
  Listing listing = co_await list_by_name(api_, resource, ns, name, deadline, keep);
  const bool rescoped = lookup.state == State::found && lookup.object.ns != ns;
  if (rescoped) {
    listing.reply =
        Reply{.failure = "the scope of " + text::bare(resource.qualified_name()) + " has changed"};
  }
  if (rescoped || listing.reply.status == 404) {
    // The definition was replaced. The caller's next question should go by the new one.
    co_await discovery_.refresh(async::Clock::now(), deadline);
  }
  if (!listing.reply.ok()) {
    co_return failed_lookup(resource, listing.reply);
  }
  co_return lookup;
}

Task<std::string> Cluster::read_whole(const kube::Resource& resource, const std::string& ns,
                                      const std::string& name) {
  Call call;
  call.path = path_to(resource, ns, name);
  Reply reply = co_await api_.send(call);
  co_return reply.ok() ? std::move(reply.body) : "";
}

Task<std::string> Cluster::list(const kube::Resource& resource, const std::string& ns,
                                const codec::VisitObject& visit) {
  const Listing listing = co_await list_all(api_, resource, ns, visit);
  co_return listing.reply.ok() ? "" : listing.reply.explanation();
}

Task<kube::Permission> Cluster::may(const kube::User& user, const kube::Access& access,
                                    async::Time deadline) {
  static const kube::Resource reviews{
      .group = "authorization.k8s.io", .version = "v1", .plural = "subjectaccessreviews"};
  Reply reply;
  reply.failure = queue_too_long;
  const async::Budget::Share turn = co_await take_turn(reviews, deadline);
  if (turn) {
    Call call;
    call.method = "POST";
    call.path = path_to(reviews, "");
    call.body = access_review(user, access);
    call.deadline = deadline;
    reply = co_await api_.send(call);
  }
  co_return to_permission(reply);
}

}  // namespace ownerguard::cluster
