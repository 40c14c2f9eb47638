#include "tls/openssl.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <stdexcept>

namespace ownerguard::tls {
namespace {

Bio reading(std::string_view pem) {
  return Bio(BIO_new_mem_buf(pem.empty() ? "" : pem.data(), static_cast<int>(pem.size())));
}

/// Without this, OpenSSL would prompt on the terminal for an encrypted key's passphrase.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*context*/) {
  return -1;
}

template <class Write>
std::string written_by(Write write) {
  const Bio bio(BIO_new(BIO_s_mem()));
  require(write(bio.get()) == 1, "cannot encode PEM");
  char* data = nullptr;
  const auto size = BIO_get_mem_data(bio.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

}  // namespace

std::string take_error() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "unknown error";
}

void require(bool succeeded, std::string_view what) {
  if (!succeeded) {
    throw std::runtime_error(std::string(what) + ": " + take_error());
  }
}

std::vector<Certificate> read_certificates(std::string_view pem, std::string_view what) {
  const Bio bio = reading(pem);
  std::vector<Certificate> certificates;
  while (X509* certificate = PEM_read_bio_X509(bio.get(), nullptr, no_passphrase, nullptr)) {
    certificates.emplace_back(certificate);
  }
  const bool ended_cleanly = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  require(ended_cleanly && !certificates.empty(), std::string(what) + " is not a whole PEM certificate");
  ERR_clear_error();
  return certificates;
}

Key read_key(std::string_view pem, std::string_view what) {
  Key key(PEM_read_bio_PrivateKey(reading(pem).get(), nullptr, no_passphrase, nullptr));
  require(key != nullptr, std::string(what) + " is not an unencrypted PEM private key");
  return key;
}

std::string to_pem(const Certificate& certificate) {
  return written_by([&](BIO* bio) { return PEM_write_bio_X509(bio, certificate.get()); });
}

std::string to_pem(const Key& key) {
  return written_by([&](BIO* bio) {
    return PEM_write_bio_PrivateKey(bio, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

}  // namespace ownerguard::tls
