#include "webhook/handlers.hpp"

#include <optional>

#include "telemetry/log.hpp"
#include "text/words.hpp"

namespace ownerguard::webhook {
namespace {

using async::Task;
using http::Message;
using http::Reply;

Task<Reply> at_once(Reply reply) {
  co_return reply;
}

std::optional<Reply> only_get(const Message& header) {
  if (header.method == "GET" || header.method == "HEAD") {
    return std::nullopt;
  }
  return Reply{.status = 405, .body = "the method must be GET\n", .allow = "GET, HEAD"};
}

std::optional<Reviewer::Hook> hook_of(const Message& request) {
  const std::string_view path = request.path();
  if (path != "/validate" && path != "/mutate") {
    return std::nullopt;
  }
  return path == "/validate" ? Reviewer::Hook::validate : Reviewer::Hook::mutate;
}

bool is_json(std::string_view content_type) {
  constexpr std::string_view json = "application/json";
  return content_type == json ||
         text::lower_case(content_type.substr(0, content_type.find_first_of("; "))) == json;
}

}  // namespace

std::optional<Reply> ProbeHandler::screen(const Message& header, bool /*verified_peer*/) {
  if (header.path() != "/healthz" && header.path() != "/readyz") {
    return Reply{404, "no such path: this port serves " + std::string(paths_) + "\n"};
  }
  return only_get(header);
}

Task<Reply> ProbeHandler::answer(Message& request) {
  if (request.path() == "/healthz") {
    return at_once({200, "ok\n"});
  }
  const bool verbose = request.target.find("verbose") != std::string::npos || !status_.ready();
  return at_once({.status = status_.ready() ? 200 : 503,
                  .body = verbose ? status_.report() : "ok\n",
                  .is_report = true});
}

void ProbeHandler::note_refusal(const Reply& reply) {
  const std::string code = std::to_string(reply.status);
  metrics_.refusals.Add({{"code", code}}).Increment();
  telemetry::log::debug("request refused", {{"code", code}, {"reason", reply.body}});
}

std::optional<Reply> ReviewHandler::screen(const Message& header, bool verified_peer) {
  if (!hook_of(header)) {
    return ProbeHandler::screen(header, verified_peer);
  }
  if (needs_client_certificate_ && !verified_peer) {
    return Reply{403, "a review needs a client certificate\n"};
  }
  if (header.method != "POST") {
    return Reply{.status = 405, .body = "the method must be POST\n", .allow = "POST"};
  }
  if (!is_json(header.content_type)) {
    return Reply{415, "the Content-Type must be application/json\n"};
  }
  return std::nullopt;
}

Task<Reply> ReviewHandler::answer(Message& request) {
  const auto hook = hook_of(request);
  return hook ? reviewer_.answer(*hook, request) : ProbeHandler::answer(request);
}

std::optional<Reply> AdminHandler::screen(const Message& header, bool verified_peer) {
  return header.path() == "/metrics" ? only_get(header) : ProbeHandler::screen(header, verified_peer);
}

Task<Reply> AdminHandler::answer(Message& request) {
  if (request.path() == "/metrics") {
    return at_once({200, render_metrics_(), "text/plain; version=0.0.4; charset=utf-8"});
  }
  return ProbeHandler::answer(request);
}

}  // namespace ownerguard::webhook
