#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace ownerguard::tls {

/// What the replicas share through a Secret, all in PEM.
struct CertificateSet {
  std::string bundle;  ///< The signing CA first, then the earlier ones that have not expired.
  std::string authority_key;
  std::string certificate;
  std::string key;

  bool operator==(const CertificateSet&) const = default;
};

struct RenewalTerms {
  std::vector<std::string> dns_names;
  std::chrono::seconds certificate_lifetime;
  std::chrono::seconds
      authority_lifetime;  ///< At least three times as long, so no certificate outlives its CA.
};

/// The set as it should be now: what is missing or broken is made, and each part is renewed when a third of
/// its life is left. A new CA joins the bundle at once, but while the old certificate still works it signs
/// nothing until `bundle_trusted` says that every API server has had the time to see it.
CertificateSet renew(CertificateSet set, const RenewalTerms& terms, std::chrono::sys_seconds now,
                     bool bundle_trusted);

}  // namespace ownerguard::tls
