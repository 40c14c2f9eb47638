#pragma once

#include <functional>
#include <optional>

#include "http/server.hpp"
#include "webhook/reviewer.hpp"

namespace ownerguard::webhook {

/// What both listeners serve: /healthz and /readyz.
class ProbeSite : public http::Site {
 public:
  /// `paths` is what to tell a client that asks for any other.
  ProbeSite(const Status& status, telemetry::Metrics& metrics, std::string_view paths)
      : status_(status), metrics_(metrics), paths_(paths) {}

  std::optional<http::Reply> screen(const http::Message& header, bool verified_peer) override;
  async::Task<http::Reply> answer(http::Message& request) override;
  void note_refusal(const http::Reply& reply) override;

 private:
  const Status& status_;
  telemetry::Metrics& metrics_;
  std::string_view paths_;
};

class ReviewSite final : public ProbeSite {
 public:
  ReviewSite(const Status& status, telemetry::Metrics& metrics, Reviewer& reviewer,
             bool needs_client_certificate)
      : ProbeSite(status, metrics, "/validate, /mutate, /healthz and /readyz"),
        reviewer_(reviewer),
        needs_client_certificate_(needs_client_certificate) {}

  std::optional<http::Reply> screen(const http::Message& header, bool verified_peer) override;
  async::Task<http::Reply> answer(http::Message& request) override;

 private:
  Reviewer& reviewer_;
  bool needs_client_certificate_;
};

class AdminSite final : public ProbeSite {
 public:
  AdminSite(const Status& status, telemetry::Metrics& metrics, std::function<std::string()> render_metrics)
      : ProbeSite(status, metrics, "/metrics, /healthz and /readyz"),
        render_metrics_(std::move(render_metrics)) {}

  std::optional<http::Reply> screen(const http::Message& header, bool verified_peer) override;
  async::Task<http::Reply> answer(http::Message& request) override;

 private:
  std::function<std::string()> render_metrics_;
};

}  // namespace ownerguard::webhook
