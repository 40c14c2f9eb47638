#pragma once

#include <functional>
#include <optional>

#include "http/server.hpp"
#include "webhook/reviewer.hpp"

namespace ownerguard::webhook {

/// What both listeners serve: /healthz and /readyz.
class ProbeHandler : public http::Handler {
 public:
  /// `paths` is what to tell a client that asks for any other.
  ProbeHandler(const Status& status, telemetry::Metrics& metrics, std::string_view paths)
      : status_(status), metrics_(metrics), paths_(paths) {}

  std::optional<http::Reply> screen(const http::Message& header, bool verified_peer) override;
  async::Task<http::Reply> answer(http::Message& request) override;
  void note_refusal(const http::Reply& reply) override;

 private:
  const Status& status_;
  telemetry::Metrics& metrics_;
  std::string_view paths_;
};

class ReviewHandler final : public ProbeHandler {
 public:
  ReviewHandler(const Status& status, telemetry::Metrics& metrics, Reviewer& reviewer,
                bool needs_client_certificate)
      : ProbeHandler(status, metrics, "/validate, /mutate, /healthz and /readyz"),
        reviewer_(reviewer),
        needs_client_certificate_(needs_client_certificate) {}

  std::optional<http::Reply> screen(const http::Message& header, bool verified_peer) override;
  async::Task<http::Reply> answer(http::Message& request) override;

 private:
  Reviewer& reviewer_;
  bool needs_client_certificate_;
};

class AdminHandler final : public ProbeHandler {
 public:
  AdminHandler(const Status& status, telemetry::Metrics& metrics, std::function<std::string()> render_metrics)
      : ProbeHandler(status, metrics, "/metrics, /healthz and /readyz"),
        render_metrics_(std::move(render_metrics)) {}

  std::optional<http::Reply> screen(const http::Message& header, bool verified_peer) override;
  async::Task<http::Reply> answer(http::Message& request) override;

 private:
  std::function<std::string()> render_metrics_;
};

}  // namespace ownerguard::webhook
