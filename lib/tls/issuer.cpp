#include "tls/issuer.hpp"

#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/x509v3.h>

namespace ownerguard::tls {
namespace {

/// A certificate and its new key, not yet signed.
Identity draft(const std::string& common_name, Date now, std::chrono::seconds lifetime) {
  constexpr std::chrono::hours clock_skew{1};
  Identity identity{Certificate(X509_new()), Key(EVP_EC_gen("P-256"))};
  X509* certificate = identity.certificate.get();
  const std::unique_ptr<BIGNUM, FreeWith<BN_free>> serial(BN_new());
  require(certificate != nullptr && identity.key != nullptr &&
              X509_set_version(certificate, X509_VERSION_3) == 1 &&
              BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
              BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
              ASN1_TIME_set(X509_getm_notBefore(certificate),
                            (now - clock_skew).time_since_epoch().count()) != nullptr &&
              ASN1_TIME_set(X509_getm_notAfter(certificate), (now + lifetime).time_since_epoch().count()) !=
                  nullptr &&
              X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                         reinterpret_cast<const unsigned char*>(common_name.c_str()), -1, -1,
                                         0) == 1 &&
              X509_set_pubkey(certificate, identity.key.get()) == 1,
          "cannot make a certificate");
  return identity;
}

void sign(const Identity& subject, const Identity& issuer,
          const std::vector<std::pair<int, std::string>>& extensions) {
  X509* certificate = subject.certificate.get();
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer.certificate.get(), certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const std::unique_ptr<X509_EXTENSION, FreeWith<X509_EXTENSION_free>> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    require(extension != nullptr && X509_add_ext(certificate, extension.get(), -1) == 1,
            "cannot make a certificate");
  }
  require(X509_set_issuer_name(certificate, X509_get_subject_name(issuer.certificate.get())) == 1 &&
              X509_sign(certificate, issuer.key.get(), EVP_sha256()) > 0,
          "cannot sign a certificate");
}

}  // namespace

Identity make_authority(Date now, std::chrono::seconds lifetime) {
  Identity authority =
      draft("ownerguard CA " + std::to_string(now.time_since_epoch().count()), now, lifetime);
  sign(authority, authority,
       {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
        {NID_key_usage, "critical,keyCertSign"},
        {NID_subject_key_identifier, "hash"}});
  return authority;
}

Identity make_server_identity(const Identity& authority, const std::vector<std::string>& dns_names, Date now,
                              std::chrono::seconds lifetime) {
  std::string names;
  for (const std::string& name : dns_names) {
    names += (names.empty() ? "DNS:" : ",DNS:") + name;
  }
  Identity server = draft("ownerguard", now, lifetime);
  sign(server, authority,
       {{NID_basic_constraints, "critical,CA:FALSE"},
        {NID_key_usage, "critical,digitalSignature"},
        {NID_ext_key_usage, "serverAuth"},
        {NID_authority_key_identifier, "keyid"},
        {NID_subject_alt_name, names}});
  return server;
}

Date expiry_of(const X509& certificate) {
  std::tm calendar{};
  require(ASN1_TIME_to_tm(X509_get0_notAfter(&certificate), &calendar) == 1,
          "the certificate has no valid expiry");
  return Date(std::chrono::seconds(timegm(&calendar)));
}

}  // namespace ownerguard::tls
