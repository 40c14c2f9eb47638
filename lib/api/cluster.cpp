#include "api/cluster.hpp"

#include "api/listing.hpp"
#include "codec/decode_error.hpp"
#include "codec/object.hpp"
#include "kube/names.hpp"
#include "text/quote.hpp"

namespace ownerguard::api {
namespace {

using async::Task;

/// No API server holds such an object, and some would answer the question with an error.
bool cannot_exist(const std::string& ns, const std::string& name) {
  constexpr std::size_t longest_name = 8192;
  return !kube::is_possible_name(name) || name.size() > longest_name ||
         (!ns.empty() && !kube::is_subdomain(ns));
}

kube::Lookup failed_list(const kube::Resource& resource, const Error& error) {
  const std::string name = text::bare(resource.qualified_name());
  if (error.has_code(403)) {
    return kube::Unreadable{"ownerguard may not list " + name};
  }
  if (error.has_code(405) || error.has_code(400)) {
    return kube::Unreadable{name + " cannot be listed by name"};
  }
  return kube::Unavailable{error.summary()};
}

kube::Lookup decode_lookup(std::string& body) {
  try {
    return codec::decode_object(body);
  } catch (const codec::DecodeError& error) {
    return kube::Unavailable{error.what()};
  }
}

}  // namespace

// A GET takes about a millisecond. A list by name is as current, and needs no `get` right, but it waits up
// to 100 ms for the API server's watch cache.
Task<kube::Lookup> Cluster::read(const kube::Resource& resource, const std::string& ns,
                                 const std::string& name, async::Time deadline) {
  if (cannot_exist(ns, name)) {
    co_return kube::NotFound();
  }
  Reads& reads = reads_[resource.qualified_name()];
  const async::Budget::Share turn = co_await reads.turns.take(1, deadline);
  if (!turn) {
    co_return kube::Unavailable{"too many lookups of this kind are waiting"};
  }
  if (async::Clock::now() >= reads.get_refused_until) {
    std::optional<kube::Lookup> lookup = co_await read_by_get(resource, ns, name, deadline);
    if (lookup) {
      co_return std::move(*lookup);
    }
  }
  kube::Lookup lookup = co_await read_by_list(resource, ns, name, deadline);
  if (lookup.is<kube::Unreadable>()) {
    reads.get_refused_until = {};  // Rights differ by namespace, so elsewhere a GET may be the only way.
  }
  co_return lookup;
}

Task<std::optional<kube::Lookup>> Cluster::read_by_get(const kube::Resource& resource, const std::string& ns,
                                                       const std::string& name, async::Time deadline) {
  Call call;
  call.path = path_to(resource, ns, name);
  call.accept = accept_metadata;
  call.deadline = deadline;
  Result<Response> response = co_await client_.send(call);
  if (response) {
    kube::Lookup lookup = decode_lookup(response->body);
    const auto* object = lookup.as<kube::Object>();
    const bool is_another = object != nullptr && (object->name != name || object->ns != ns);
    co_return is_another ? std::nullopt : std::optional(std::move(lookup));
  }
  const Error error = response.error();
  if (error.has_code(404)) {
    // A path that is no longer served gives 404 too. Only a Status that names the object proves it absent.
    const bool proved = error.as<Status>()->text_at("/details/name") == name;
    co_return proved ? std::optional<kube::Lookup>(kube::NotFound()) : std::nullopt;
  }
  if (error.has_code(403) || error.has_code(405)) {
    reads_[resource.qualified_name()].get_refused_until = async::Clock::now() + std::chrono::minutes(1);
    co_return std::nullopt;
  }
  co_return error.has_code(400) ? std::nullopt
                                : std::optional<kube::Lookup>(kube::Unavailable{error.summary()});
}

Task<kube::Lookup> Cluster::read_by_list(const kube::Resource& resource, const std::string& ns,
                                         const std::string& name, async::Time deadline) {
  kube::Lookup lookup = kube::NotFound();
  const codec::VisitObject keep = [&](kube::Object& object) {
    if (object.name == name) {  // An aggregated API may ignore the selector.
      lookup = std::move(object);
    }
  };
  const Result<codec::ListEnd> end = co_await list_by_name(client_, resource, ns, name, deadline, keep);
  const bool rescoped = lookup.is<kube::Object>() && lookup.as<kube::Object>()->ns != ns;
  if (rescoped || (!end && end.error().has_code(404))) {
    // The CRD was replaced. The caller's next question should go by the new one.
    co_await discovery_.refresh(async::Clock::now(), deadline);
  }
  if (rescoped) {
    co_return kube::Unavailable{"the scope of " + text::bare(resource.qualified_name()) + " has changed"};
  }
  co_return end ? lookup : failed_list(resource, end.error());
}

Task<Result<std::string>> Cluster::read_whole(const kube::Resource& resource, const std::string& ns,
                                              const std::string& name) {
  Call call;
  call.path = path_to(resource, ns, name);
  Result<Response> response = co_await client_.send(call);
  co_return response ? Result<std::string>(std::move(response->body)) : response.error();
}

Task<Result<>> Cluster::list(const kube::Resource& resource, const std::string& ns,
                             const codec::VisitObject& visit) {
  const Result<codec::ListEnd> end = co_await list_all(client_, resource, ns, visit);
  co_return end ? Result<>() : end.error();
}

}  // namespace ownerguard::api
