#include <gtest/gtest.h>
#include <openssl/x509v3.h>

#include "tls/issuer.hpp"
#include "tls/renewal.hpp"

namespace ownerguard::tls {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr Date start = std::chrono::sys_days(2030y / 1 / 1);
const RenewalTerms terms{{"ownerguard.system.svc"}, days(30), days(90)};

/// Whether a client that has `bundle` accepts the server, by OpenSSL's own verification.
bool accepted(const CertificateSet& server, const std::string& bundle, Date now,
              const std::string& host = terms.dns_names.front()) {
  const std::unique_ptr<X509_STORE, FreeWith<X509_STORE_free>> store(X509_STORE_new());
  for (const Certificate& authority : read_certificates(bundle, "the bundle")) {
    X509_STORE_add_cert(store.get(), authority.get());
  }
  X509_VERIFY_PARAM_set_time(X509_STORE_get0_param(store.get()), now.time_since_epoch().count());
  X509_VERIFY_PARAM_set1_host(X509_STORE_get0_param(store.get()), host.data(), host.size());
  X509_STORE_set_purpose(store.get(), X509_PURPOSE_SSL_SERVER);
  const auto chain = read_certificates(server.certificate, "the certificate");
  const std::unique_ptr<X509_STORE_CTX, FreeWith<X509_STORE_CTX_free>> check(X509_STORE_CTX_new());
  return X509_STORE_CTX_init(check.get(), store.get(), chain.front().get(), nullptr) == 1 &&
         X509_verify_cert(check.get()) == 1 &&
         X509_check_private_key(chain.front().get(), read_key(server.key, "the key").get()) == 1;
}

class Renewal : public testing::Test {
 protected:
  const CertificateSet first = renew({}, terms, start, false);
};

TEST_F(Renewal, AnEmptySetIsMadeWhole) {
  EXPECT_TRUE(accepted(first, first.bundle, start));
  EXPECT_TRUE(accepted(first, first.bundle, start - 30min)) << "clocks differ";
  EXPECT_FALSE(accepted(first, first.bundle, start, "other.svc"));
  EXPECT_FALSE(accepted(first, first.bundle, start + days(31)));
}

TEST_F(Renewal, TheCertificateIsRenewedWithAThirdOfItsLifeLeft) {
  EXPECT_EQ(renew(first, terms, start + days(20) - 1s, true), first);
  const CertificateSet second = renew(first, terms, start + days(20), true);
  EXPECT_EQ(second.bundle, first.bundle);
  EXPECT_NE(second.key, first.key);
  EXPECT_TRUE(accepted(second, first.bundle, start + days(49)));
}

TEST_F(Renewal, ANewAuthoritySignsNothingUntilItIsTrusted) {
  const CertificateSet before = renew(first, terms, start + days(40), true);
  const Date due = start + days(60);
  const CertificateSet overlapping = renew(before, terms, due, true);
  EXPECT_EQ(read_certificates(overlapping.bundle, "the bundle").size(), 2U);
  EXPECT_EQ(overlapping.certificate, before.certificate);
  EXPECT_EQ(renew(overlapping, terms, due + 1min, false), overlapping);

  const CertificateSet after = renew(overlapping, terms, due + 1min, true);
  EXPECT_TRUE(accepted(after, overlapping.bundle, due + 1min));
  EXPECT_FALSE(accepted(after, before.bundle, due + 1min));
}

TEST_F(Renewal, AClientOneStepBehindOrAheadNeverFailsOverAYear) {
  CertificateSet set = first;
  for (days day(1); day <= days(365); ++day) {
    SCOPED_TRACE(day.count());
    const CertificateSet next = renew(set, terms, start + day, true);
    ASSERT_TRUE(accepted(next, set.bundle, start + day));
    ASSERT_TRUE(accepted(set, next.bundle, start + day));
    ASSERT_LE(read_certificates(next.bundle, "the bundle").size(), 2U);
    set = next;
  }
}

TEST_F(Renewal, WhatIsBrokenIsMadeAnewAtOnce) {
  const CertificateSet stranger = renew({}, terms, start - days(1), false);
  for (const auto part : {&CertificateSet::bundle, &CertificateSet::authority_key,
                          &CertificateSet::certificate, &CertificateSet::key}) {
    for (const std::string& damage : {std::string(), (first.*part).substr(0, 100), stranger.*part}) {
      CertificateSet set = first;
      set.*part = damage;
      set = renew(set, terms, start, false);
      EXPECT_TRUE(accepted(set, set.bundle, start)) << damage;
      EXPECT_EQ(renew(set, terms, start, true), set) << damage;
    }
  }
}

TEST_F(Renewal, ExpiryOrANewNameDoesNotWaitForTrust) {
  const CertificateSet late = renew(first, terms, start + days(400), false);
  EXPECT_TRUE(accepted(late, late.bundle, start + days(400)));

  RenewalTerms moved = terms;
  moved.dns_names.emplace_back("other.svc");
  EXPECT_TRUE(accepted(renew(first, moved, start, false), first.bundle, start, "other.svc"));
}

}  // namespace
}  // namespace ownerguard::tls
