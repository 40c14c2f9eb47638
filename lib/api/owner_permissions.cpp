#include "api/owner_permissions.hpp"

#include "telemetry/log.hpp"

namespace ownerguard::api {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;

Task<kube::OwnerPermissions> OwnerPermissionsProbe::get(async::Time deadline) {
  if (Clock::now() >= valid_until_) {
    co_await reading_.join(deadline);
  }
  co_return answer_;
}

Task<> OwnerPermissionsProbe::read_metrics() {
  static constexpr std::string_view series =
      R"(apiserver_admission_controller_admission_duration_seconds_count{name="OwnerReferencesPermissionEnforcement")";
  bool seen = false;
  std::string window;
  Call call;
  call.path.emplace_back("metrics");
  call.accept = "text/plain";
  call.sink = [&](std::string_view bytes) {
    // The end of the last piece is kept, because the name may be split between two.
    window.erase(0, window.size() - std::min(window.size(), series.size()));
    seen = seen || window.append(bytes).find(series) != std::string::npos;
  };
  const Result<Response> response = co_await client_.send(call);
  valid_until_ = Clock::now() + (response ? 10min : 1min);
  if (response) {
    answer_ = seen ? kube::OwnerPermissions::enforced : kube::OwnerPermissions::not_enforced;
  } else {
    const std::string reason = response.error().explanation();
    telemetry::log::warn("cannot read the API server's /metrics", {{"reason", reason}});
  }
}

}  // namespace ownerguard::api
