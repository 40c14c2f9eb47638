#include "api/listing.hpp"

#include <utility>

#include "codec/decode_error.hpp"

namespace ownerguard::api {
namespace {

using async::Task;

Task<Result<codec::ListEnd>> fetch_page(Client& client, Call& call, const codec::VisitObject& visit) {
  codec::ListStream stream(visit);
  call.accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
  call.sink = [&stream](std::string_view bytes) { stream.feed(bytes); };
  const Result<Response> response = co_await client.send(call);
  try {
    co_return response ? Result<codec::ListEnd>(stream.finish()) : response.error();
  } catch (const codec::DecodeError& error) {
    co_return Error(NoAnswer{error.what()});
  }
}

/// The refusal of an expired continue token offers another, for the rest of the list as it is now.
std::optional<std::string> token_offered_by(const Error& error) {
  const std::string token = error.has_code(410) ? error.as<Status>()->text_at("/metadata/continue") : "";
  return token.empty() ? std::nullopt : std::optional(token);
}

}  // namespace

Task<Result<codec::ListEnd>> list_all(Client& client, const kube::Resource& resource, const std::string& ns,
                                      const codec::VisitObject& visit) {
  // The version stays that of the first page. After an expired token, a watch from it fails, as it should.
  codec::ListEnd end;
  bool expired = false;
  do {
    Call call;
    call.path = path_to(resource, ns);
    call.query.emplace_back("limit", "500");
    const bool is_first_page = end.continue_token.empty();
    if (!is_first_page) {
      call.query.emplace_back("continue", end.continue_token);
    }
    const Result<codec::ListEnd> page = co_await fetch_page(client, call, visit);
    const auto token = page ? page->continue_token : token_offered_by(page.error());
    if (!page && (is_first_page || !token || std::exchange(expired, true))) {
      co_return page;
    }
    end.continue_token = *token;
    if (is_first_page) {
      end.resource_version = page->resource_version;
    }
  } while (!end.continue_token.empty());
  co_return end;
}

Task<Result<codec::ListEnd>> list_by_name(Client& client, const kube::Resource& resource,
                                          const std::string& ns, const std::string& name,
                                          async::Time deadline, const codec::VisitObject& visit) {
  Call call;
  call.path = path_to(resource, ns);
  call.query.emplace_back("fieldSelector", select_name(name));
  call.deadline = deadline;
  co_return co_await fetch_page(client, call, visit);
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

}  // namespace ownerguard::api
