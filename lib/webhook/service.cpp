#include "webhook/service.hpp"

#include <algorithm>
#include <functional>
#include <list>
#include <optional>
#include <utility>

#include "cluster/watcher.hpp"
#include "config/policy_file.hpp"
#include "telemetry/log.hpp"
#include "text/file.hpp"
#include "text/quote.hpp"
#include "tls/openssl.hpp"
#include "webhook/certificate_keeper.hpp"
#include "webhook/gauges.hpp"
#include "webhook/process.hpp"
#include "webhook/sites.hpp"

namespace ownerguard::webhook {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
namespace log = telemetry::log;

std::string read_client_ca(const std::string& path) {
  if (path.empty()) {
    return "";
  }
  std::string pem = text::read_file(path);
  tls::read_certificates(pem, text::quote(path));  // An empty file must not switch the check off.
  return pem;
}

/// The parts of the server, wired together.
class Service {
 public:
  Service(async::Loop& loop, const Options& options, cluster::Source& source, cluster::ApiClient* api)
      : loop_(loop),
        options_(options),
        source_(source),
        client_ca_(read_client_ca(options.client_ca)),
        status_{.mode = options.mode},
        index_(loop, api != nullptr ? cluster::list_and_watch(*api, metrics_) : cluster::list_once(source)),
        finder_(source, index_, engine::Finder::Trust::index),
        events_(api != nullptr ? std::make_unique<Events>(loop, *api, metrics_) : nullptr),
        reviewer_(status_, finder_, metrics_, events_.get()),
        review_site_(status_, metrics_, reviewer_, !client_ca_.empty()),
        admin_site_(status_, metrics_, [this] { return render_metrics(); }),
        https_(
            loop,
            {options.listen, options.max_body, claim_descriptors(), [this] { return status_.certificate; }},
            review_site_),
        admin_(loop,
               {.address = options.admin_listen,
                .max_body = 64 << 10,
                .max_connections = std::min<std::size_t>(64, claim_descriptors() / 4)},
               admin_site_) {
    if (!options.policy_file.empty()) {
      follow_policy_file();
    }
    if (options.self_issued.secret.empty()) {
      follow_certificate_files();
    } else if (api == nullptr) {
      throw std::runtime_error("--cert-secret needs a cluster; with --objects, use --cert-dir");
    } else {
      keeper_.emplace(*api, options.self_issued, ReloadRecord("certificate", metrics_),
                      std::bind_front(&Service::use_certificate, this));
    }
  }

  Task<> run() {
    for (Reloader& reloader : reloaders_) {
      loop_.spawn(reloader.run());
    }
    if (keeper_) {
      loop_.spawn(keeper_->run());
    }
    loop_.spawn(discover_regularly());
    loop_.spawn(return_memory_regularly());
    https_.start();
    admin_.start();
    note_start();

    co_await async::termination();
    // The Service's endpoints take a while to drop us, and the API server does not retry a refused call.
    log::info("draining");
    status_.draining = true;
    https_.discourage_reuse();
    co_await async::sleep_for(options_.drain);
    co_await https_.finish(Clock::now() + 15s);
    log::info("stopped");
  }

 private:
  void note_start() const {
    log::info("serving", {{"version", OWNERGUARD_VERSION},
                          {"mode", status_.mode_name()},
                          {"listen", https_.local_address()},
                          {"admin", admin_.local_address()}});
  }

  void follow_policy_file() {
    reloaders_.emplace_back(
        ReloadRecord("policy", metrics_), std::vector{options_.policy_file},
        [this, starting = true](const Reloader::Contents& files) mutable {
          // More likely a write that failed than a wish for the defaults.
          if (!std::exchange(starting, false) && files[0].find_first_not_of(" \t\r\n") == std::string::npos) {
            throw std::runtime_error(text::quote(options_.policy_file) +
                                     " is empty; write {} for the default policy");
          }
          status_.policy =
              std::make_shared<policy::Policy>(config::parse_policy(files[0], options_.policy_file));
        });
  }

  void follow_certificate_files() {
    const std::string& folder = options_.cert_dir;
    if (folder.empty()) {
      throw std::runtime_error(
          "there is no certificate to serve: give --cert-dir, or --cert-secret to have one made");
    }
    reloaders_.emplace_back(ReloadRecord("certificate", metrics_),
                            std::vector{folder + "/tls.crt", folder + "/tls.key"},
                            [this, &folder](const Reloader::Contents& files) {
                              try {
                                use_certificate(files[0], files[1]);
                              } catch (const std::runtime_error& error) {
                                throw std::runtime_error("in " + text::quote(folder) + ", " + error.what());
                              }
                            });
  }

  void use_certificate(const std::string& certificate, const std::string& key) {
    tls::Context context = tls::make_server_context({certificate, key, client_ca_});
    if (tls::expiry_of(context) <
        std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())) {
      throw std::runtime_error("the certificate has expired");
    }
    status_.certificate = std::move(context);
  }

  /// Unknown kinds prompt a refresh of their own. This one notices the kinds that go away.
  Task<> discover_regularly() {
    for (std::string last_failure;;) {
      const async::Time deadline = status_.discovered ? Clock::now() + 3s : async::Time::max();
      const std::string failure = co_await source_.refresh(Clock::now(), deadline);
      status_.discovered |= failure.empty();
      if (std::exchange(last_failure, failure) != failure && !failure.empty()) {
        note_discovery_failure(failure);
      }
      const Clock::duration pause = status_.discovered ? 60s : 1s;
      co_await async::sleep_for(async::jitter(pause));
    }
  }

  static void note_discovery_failure(const std::string& reason) {
    log::warn("discovery failed", {{"reason", reason}});
  }

  std::string render_metrics() {
    sample(status_, index_, finder_.counts(), metrics_);
    metrics_.connections.Set(static_cast<double>(https_.connections()));
    return metrics_.render();
  }

  async::Loop& loop_;
  const Options& options_;
  cluster::Source& source_;
  std::string client_ca_;
  telemetry::Metrics metrics_;
  Status status_;
  cluster::Index index_;
  engine::Finder finder_;
  std::unique_ptr<Events> events_;
  Reviewer reviewer_;
  ReviewSite review_site_;
  AdminSite admin_site_;
  http::Server https_;
  http::Server admin_;
  std::list<Reloader> reloaders_;
  std::optional<CertificateKeeper> keeper_;
};

}  // namespace

void serve(async::Loop& loop, const Options& options, cluster::Source& source, cluster::ApiClient* api) {
  Service service(loop, options, source, api);
  loop.run_to_end(service.run());
}

}  // namespace ownerguard::webhook
