#include "cluster/listing.hpp"

#include <utility>

#include "codec/decode_error.hpp"

namespace ownerguard::cluster {
namespace {

using async::Task;

Task<Listing> fetch_page(ApiClient& api, Call& call, const codec::VisitObject& visit) {
  codec::ListStream stream(visit);
  call.accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
  call.sink = [&stream](std::string_view bytes) { stream.feed(bytes); };
  Listing listing;
  listing.reply = co_await api.send(call);
  try {
    if (listing.reply.ok()) {
      listing.end = stream.finish();
    }
  } catch (const codec::DecodeError& error) {
    listing.reply = Reply{.failure = error.what()};
  }
  co_return listing;
}

}  // namespace

Task<Listing> list_all(ApiClient& api, const kube::Resource& resource, const std::string& ns,
                       const codec::VisitObject& visit) {
  Listing listing;
  std::string first_version;
  bool expired = false;
  do {
    const std::string token = listing.end.continue_token;
    Call call;
    call.path = path_to(resource, ns);
    call.query.emplace_back("limit", "500");
    if (!token.empty()) {
      call.query.emplace_back("continue", token);
    }
    listing = co_await fetch_page(api, call, visit);
    if (listing.reply.status == 410 && !token.empty() && !std::exchange(expired, true)) {
      // The refusal offers the rest as of now. A watch from the first page's version fails, as it should.
      listing.end.continue_token = listing.reply.text_at("/metadata/continue");
    }
    if (token.empty()) {
      first_version = listing.end.resource_version;
    }
  } while (!listing.end.continue_token.empty());
  listing.end.resource_version = first_version;
  co_return listing;
}

Task<Listing> list_by_name(ApiClient& api, const kube::Resource& resource, const std::string& ns,
                           const std::string& name, async::Time deadline, const codec::VisitObject& visit) {
  Call call;
  call.path = path_to(resource, ns);
  call.query.emplace_back("fieldSelector", select_name(name));
  call.deadline = deadline;
  co_return co_await fetch_page(api, call, visit);
}

std::string select_name(std::string_view name) {
  std::string selector = "metadata.name=";
  for (const char letter : name) {
    if (letter == '\\' || letter == ',' || letter == '=') {
      selector += '\\';
    }
    selector += letter;
  }
  return selector;
}

}  // namespace ownerguard::cluster
