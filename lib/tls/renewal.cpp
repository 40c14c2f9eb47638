#include "tls/renewal.hpp"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "tls/issuer.hpp"

namespace ownerguard::tls {
namespace {

std::vector<Certificate> unexpired(const std::string& pem, Date now) {
  try {
    auto certificates = read_certificates(pem, "the Secret");
    std::erase_if(certificates,
                  [&](const Certificate& certificate) { return expiry_of(*certificate) < now; });
    return certificates;
  } catch (const std::runtime_error&) {
    return {};  // What cannot be read is made anew.
  }
}

std::optional<Identity> identity_from(const std::string& certificates, const std::string& key, Date now) {
  auto chain = unexpired(certificates, now);
  if (chain.empty()) {
    return std::nullopt;
  }
  try {
    Identity identity{std::move(chain.front()), read_key(key, "the Secret")};
    require(X509_check_private_key(identity.certificate.get(), identity.key.get()) == 1,
            "the key is another's");
    return identity;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

bool is_due(const Identity& identity, std::chrono::seconds lifetime, Date now) {
  return expiry_of(*identity.certificate) - now <= lifetime / 3;
}

bool works(const Identity& server, const std::vector<Certificate>& bundle, const RenewalTerms& terms) {
  X509* certificate = server.certificate.get();
  const bool trusted = std::ranges::any_of(bundle, [&](const Certificate& authority) {
    return X509_verify(certificate, X509_get0_pubkey(authority.get())) == 1;
  });
  ERR_clear_error();
  return trusted && std::ranges::all_of(terms.dns_names, [&](const std::string& name) {
           return X509_check_host(certificate, name.data(), name.size(), 0, nullptr) == 1;
         });
}

}  // namespace

CertificateSet renew(CertificateSet set, const RenewalTerms& terms, Date now, bool bundle_trusted) {
  const auto bundle = unexpired(set.bundle, now);
  auto authority = identity_from(set.bundle, set.authority_key, now);
  set.bundle.clear();
  if (!authority || is_due(*authority, terms.authority_lifetime, now)) {
    authority = make_authority(now, terms.authority_lifetime);
    set.bundle = to_pem(authority->certificate);
    set.authority_key = to_pem(authority->key);
    bundle_trusted = false;
  }
  for (const Certificate& certificate : bundle) {
    set.bundle += to_pem(certificate);
  }

  const auto server = identity_from(set.certificate, set.key, now);
  if (!server || !works(*server, bundle, terms) ||
      (bundle_trusted && is_due(*server, terms.certificate_lifetime, now))) {
    const Identity renewed =
        make_server_identity(*authority, terms.dns_names, now, terms.certificate_lifetime);
    set.certificate = to_pem(renewed.certificate);
    set.key = to_pem(renewed.key);
  }
  return set;
}

}  // namespace ownerguard::tls
