#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "api/client.hpp"
#include "runtime/reloader.hpp"
#include "tls/renewal.hpp"
#include "webhook/options.hpp"

namespace ownerguard::webhook {

/// Keeps the shared Secret, the registrations' caBundle and this replica's certificate in step.
/// There is no leader: every write is conditional, and whoever loses reads what the winner stored.
class CertificateRotator {
 public:
  using Serve = std::function<void(const std::string& certificate, const std::string& key)>;

  /// Throws if the options make no sense.
  CertificateRotator(api::Client& client, const SelfIssued& options, runtime::ReloadStatus status,
                     Serve serve);

  async::Task<> run();

 private:
  /// False if another replica wrote first. These throw what went wrong.
  async::Task<bool> reconcile();
  async::Task<bool> store(nlohmann::json& secret, const tls::CertificateSet& set);
  async::Task<bool> publish(const kube::Resource& resource, const nlohmann::json& configuration,
                            const std::string& bundle);
  /// Null if there is no such object.
  async::Task<nlohmann::json> get(const kube::Resource& resource, const std::string& ns,
                                  const std::string& name);
  async::Task<bool> write(const api::Call& call);

  void serve(const tls::CertificateSet& set);

  api::Client& client_;
  runtime::ReloadStatus status_;
  Serve serve_;
  std::string secret_namespace_;
  std::string secret_name_;
  std::string configuration_;
  tls::RenewalTerms terms_;
  async::Clock::duration settling_time_;

  tls::CertificateSet served_;
  std::string secret_uid_;
  std::string published_;
  async::Time published_since_;
};

}  // namespace ownerguard::webhook
