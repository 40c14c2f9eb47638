#include "webhook/service.hpp"

#include <algorithm>
#include <functional>
#include <list>
#include <optional>
#include <utility>

#include "api/discovery.hpp"
#include "files/policy_file.hpp"
#include "runtime/process.hpp"
#include "telemetry/log.hpp"
#include "text/file.hpp"
#include "text/quote.hpp"
#include "tls/openssl.hpp"
#include "webhook/certificate_rotator.hpp"
#include "webhook/gauges.hpp"
#include "webhook/handlers.hpp"

namespace ownerguard::webhook {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
using runtime::Reloader;
using runtime::ReloadStatus;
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
  Service(async::Loop& loop, const Options& options, api::Source& source, api::Client* client)
      : background_(loop.background()),
        client_(client),
        options_(options),
        source_(source),
        client_ca_(read_client_ca(options.client_ca)),
        status_{.mode = options.mode},
        index_(background_, client != nullptr ? index::watch_while_used(*client, metrics_.index_lists)
                                              : index::list_once(source)),
        resolver_(source, index_, engine::Resolver::Trust::index),
        events_(client != nullptr ? std::make_unique<runtime::Events>(background_, *client, metrics_)
                                  : nullptr),
        reviewer_(status_, resolver_, metrics_, events_.get()),
        review_handler_(status_, metrics_, reviewer_, !client_ca_.empty()),
        admin_handler_(status_, metrics_, [this] { return render_metrics(); }),
        https_(loop,
               {options.listen, options.max_body, runtime::claim_descriptors(),
                [this] { return status_.certificate; }},
               review_handler_),
        admin_(loop,
               {.address = options.admin_listen,
                .max_body = 64 << 10,
                .max_connections = std::min<std::size_t>(64, runtime::claim_descriptors() / 4)},
               admin_handler_) {
    if (!options.policy_file.empty()) {
      follow_policy_file();
    }
    if (options.self_issued.secret.empty()) {
      follow_certificate_files();
    } else if (client == nullptr) {
      throw std::runtime_error("--cert-secret needs a cluster; with --objects, use --cert-dir");
    } else {
      rotator_.emplace(*client, options.self_issued, ReloadStatus("certificate", metrics_),
                       std::bind_front(&Service::use_certificate, this));
    }
  }

  Task<> run() {
    if (client_ != nullptr) {
      const api::Result<> logged_in = co_await client_->log_in(async::Time::max());
      if (!logged_in) {
        throw std::runtime_error(logged_in.error().explanation());
      }
    }
    for (Reloader& reloader : reloaders_) {
      background_.spawn(reloader.run());
    }
    if (rotator_) {
      background_.spawn(rotator_->run());
    }
    background_.spawn(discover_regularly());
    background_.spawn(runtime::return_memory_regularly());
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
        ReloadStatus("policy", metrics_), std::vector{options_.policy_file},
        [this, starting = true](const Reloader::Contents& files) mutable {
          // An emptied file more likely means a failed write than a wish for the default policy.
          if (!std::exchange(starting, false) && files[0].find_first_not_of(" \t\r\n") == std::string::npos) {
            throw std::runtime_error(text::quote(options_.policy_file) +
                                     " is empty; write {} for the default policy");
          }
          status_.policy =
              std::make_shared<policy::Policy>(files::parse_policy(files[0], options_.policy_file));
        });
  }

  void follow_certificate_files() {
    const std::string& folder = options_.cert_dir;
    if (folder.empty()) {
      throw std::runtime_error(
          "there is no certificate to serve: give --cert-dir, or --cert-secret to have one made");
    }
    reloaders_.emplace_back(ReloadStatus("certificate", metrics_),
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

  /// A review that names an unknown kind refreshes discovery by itself. This regular refresh is for noticing
  /// the kinds that are removed.
  Task<> discover_regularly() {
    for (std::string last_failure;;) {
      const async::Time deadline =
          status_.discovered ? Clock::now() + api::Discovery::shortest_timeout : async::Time::max();
      const api::Result<> refreshed = co_await source_.refresh(Clock::now(), deadline);
      status_.discovered |= refreshed.has_value();
      const std::string failure = refreshed ? "" : refreshed.error().explanation();
      if (std::exchange(last_failure, failure) != failure && !refreshed) {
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
    sample(status_, index_, resolver_.counts(), metrics_);
    metrics_.connections.Set(static_cast<double>(https_.connections()));
    return metrics_.render();
  }

  async::TaskGroup& background_;
  api::Client* client_;
  const Options& options_;
  api::Source& source_;
  std::string client_ca_;
  telemetry::Metrics metrics_;
  Status status_;
  index::Index index_;
  engine::Resolver resolver_;
  std::unique_ptr<runtime::Events> events_;
  Reviewer reviewer_;
  ReviewHandler review_handler_;
  AdminHandler admin_handler_;
  http::Server https_;
  http::Server admin_;
  std::list<Reloader> reloaders_;
  std::optional<CertificateRotator> rotator_;
};

}  // namespace

void serve(async::Loop& loop, const Options& options, api::Source& source, api::Client* client) {
  Service service(loop, options, source, client);
  loop.run_to_end(service.run());
}

}  // namespace ownerguard::webhook
