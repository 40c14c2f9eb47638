#include "webhook/certificate_rotator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "async/loop.hpp"
#include "kube/names.hpp"
#include "text/base64.hpp"
#include "text/quote.hpp"

namespace ownerguard::webhook {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
using nlohmann::json;
using std::chrono::floor;
using std::chrono::seconds;
using tls::CertificateSet;

constexpr std::array secret_keys{
    std::pair{"ca.crt", &CertificateSet::bundle},
    std::pair{"ca.key", &CertificateSet::authority_key},
    std::pair{"tls.crt", &CertificateSet::certificate},
    std::pair{"tls.key", &CertificateSet::key},
};

const kube::Resource& secrets() {
  static const kube::Resource resource{.version = "v1", .plural = "secrets"};
  return resource;
}

const std::array<kube::Resource, 2>& registrations() {
  static const std::array<kube::Resource, 2> resources{{
      {.group = "admissionregistration.k8s.io", .version = "v1", .plural = "validatingwebhookconfigurations"},
      {.group = "admissionregistration.k8s.io", .version = "v1", .plural = "mutatingwebhookconfigurations"},
  }};
  return resources;
}

std::string text_at(const json& object, const std::string& pointer) {
  return object.is_object() ? object.value(json::json_pointer(pointer), "") : "";
}

CertificateSet content_of(const json& secret) {
  CertificateSet set;
  for (const auto& [key, member] : secret_keys) {
    set.*member = text::from_base64(text_at(secret, std::string("/data/") + key)).value_or("");
  }
  return set;
}

/// Empty if every entry has the bundle. The resourceVersion makes it fail if anything has changed meanwhile.
std::string bundle_patch(const json& configuration, const std::string& bundle) {
  const std::string encoded = text::to_base64(bundle);
  const std::size_t entries = configuration.contains("webhooks") ? configuration["webhooks"].size() : 0;
  json patch = json::array();
  for (std::size_t entry = 0; entry < entries; ++entry) {
    const std::string path = fmt::format("/webhooks/{}/clientConfig/caBundle", entry);
    if (text_at(configuration, path) != encoded) {
      patch.push_back({{"op", "add"}, {"path", path}, {"value", encoded}});
    }
  }
  if (patch.empty()) {
    return "";
  }
  const std::string version = "/metadata/resourceVersion";
  patch.push_back({{"op", "replace"}, {"path", version}, {"value", text_at(configuration, version)}});
  return patch.dump();
}

}  // namespace

CertificateRotator::CertificateRotator(api::Client& client, const SelfIssued& options,
                                       runtime::ReloadStatus status, Serve serve)
    : client_(client),
      status_(std::move(status)),
      serve_(std::move(serve)),
      secret_namespace_(options.secret.substr(0, options.secret.find('/'))),
      secret_name_(options.secret.substr(std::min(secret_namespace_.size() + 1, options.secret.size()))),
      configuration_(options.webhook_configuration),
      terms_{options.dns_names, floor<seconds>(options.certificate_lifetime),
             floor<seconds>(options.authority_lifetime)},
      settling_time_(std::min<Clock::duration>(options.certificate_lifetime / 12, 5min)) {
  if (!kube::is_subdomain(secret_namespace_) || !kube::is_subdomain(secret_name_)) {
    throw std::runtime_error("--cert-secret must be NAMESPACE/NAME, not " + text::quote(options.secret));
  }
  if (terms_.dns_names.empty() || !std::ranges::all_of(terms_.dns_names, kube::is_subdomain)) {
    throw std::runtime_error("--cert-secret needs --cert-dns-name with the Service's DNS name");
  }
  if (terms_.certificate_lifetime < 10s || terms_.authority_lifetime < 3 * terms_.certificate_lifetime) {
    throw std::runtime_error(
        "--cert-lifetime must be at least 10s, and --ca-lifetime at least three times as long");
  }
}

Task<> CertificateRotator::run() {
  for (;;) {
    auto pause = std::min<Clock::duration>(settling_time_ / 2, 3s);
    try {
      const bool agreed = co_await reconcile();
      if (agreed) {
        status_.note_unchanged();
      } else {
        pause = 100ms;
      }
    } catch (const json::exception&) {
      // The exception's own message could quote a private key.
      status_.note_failure("the API server's answer is not the object that was asked for");
    } catch (const std::runtime_error& error) {
      async::rethrow_if_cancellation(error);
      status_.note_failure(error.what());
    }
    co_await async::sleep_for(async::jitter(pause));
  }
}

Task<bool> CertificateRotator::reconcile() {
  // The configurations are read before the Secret. If another replica replaces the bundle in between, our
  // patch then fails on its resourceVersion, and cannot put the old bundle back.
  std::array<json, 2> configurations;
  for (std::size_t i = 0; i < configurations.size() && !configuration_.empty(); ++i) {
    configurations.at(i) = co_await get(registrations().at(i), "", configuration_);
  }
  json secret = co_await get(secrets(), secret_namespace_, secret_name_);
  const CertificateSet stored = content_of(secret);

  // If the Secret was deleted, a new CA is made. If it was only emptied, as by `kubectl replace`, its content
  // is put back.
  const std::string uid = text_at(secret, "/metadata/uid");
  const bool emptied = stored == CertificateSet() && !uid.empty() && uid == secret_uid_;
  secret_uid_ = uid;
  const bool trusted = stored.bundle == published_ && Clock::now() - published_since_ >= settling_time_;
  const CertificateSet wanted = tls::renew(emptied ? served_ : stored, terms_,
                                           floor<seconds>(std::chrono::system_clock::now()), trusted);
  if (wanted != stored) {
    const bool won = co_await store(secret, wanted);
    if (!won) {
      co_return false;
    }
  }
  serve(wanted);

  for (std::size_t i = 0; i < configurations.size(); ++i) {
    const bool current = co_await publish(registrations().at(i), configurations.at(i), wanted.bundle);
    if (!current) {
      co_return false;
    }
  }
  if (std::exchange(published_, wanted.bundle) != wanted.bundle) {
    published_since_ = Clock::now();
  }
  co_return true;
}

void CertificateRotator::serve(const CertificateSet& set) {
  if (set.certificate != served_.certificate) {
    serve_(set.certificate, set.key);
    status_.note_loaded();
  }
  served_ = set;
}

Task<bool> CertificateRotator::store(json& secret, const CertificateSet& set) {
  const bool exists = !secret.is_null();
  secret["metadata"]["name"] = secret_name_;
  for (const auto& [key, member] : secret_keys) {
    secret["data"][key] = text::to_base64(set.*member);
  }
  api::Call call;
  call.method = exists ? "PUT" : "POST";
  call.path = api::path_to(secrets(), secret_namespace_, exists ? std::string_view(secret_name_) : "");
  call.body = secret.dump();
  co_return co_await write(call);
}

Task<bool> CertificateRotator::publish(const kube::Resource& resource, const json& configuration,
                                       const std::string& bundle) {
  api::Call call;
  call.method = "PATCH";
  call.path = api::path_to(resource, "", configuration_);
  call.content_type = api::json_patch_type;
  call.body = bundle_patch(configuration, bundle);
  if (call.body.empty()) {
    co_return true;
  }
  published_.clear();
  co_return co_await write(call);
}

Task<json> CertificateRotator::get(const kube::Resource& resource, const std::string& ns,
                                   const std::string& name) {
  api::Call call;
  call.path = api::path_to(resource, ns, name);
  const api::Result<api::Response> response = co_await client_.send(call);
  if (!response && !response.error().has_code(404)) {
    throw std::runtime_error(
        fmt::format("cannot get {}/{}: {}", resource.plural, name, response.error().explanation()));
  }
  co_return response ? json::parse(response->body) : json();
}

Task<bool> CertificateRotator::write(const api::Call& call) {
  const api::Result<api::Response> response = co_await client_.send(call);
  if (!response && !response.error().has_code(409)) {
    throw std::runtime_error(
        fmt::format("cannot write /{}: {}", fmt::join(call.path, "/"), response.error().explanation()));
  }
  co_return response.has_value();
}

}  // namespace ownerguard::webhook
