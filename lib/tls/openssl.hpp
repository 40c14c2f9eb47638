#pragma once

#include <openssl/bio.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

/// Ownership and errors for OpenSSL's C interface.
namespace ownerguard::tls {

template <auto Free>
struct FreeWith {
  template <class Type>
  void operator()(Type* pointer) const {
    Free(pointer);
  }
};

using Certificate = std::unique_ptr<X509, FreeWith<X509_free>>;
using Key = std::unique_ptr<EVP_PKEY, FreeWith<EVP_PKEY_free>>;
using Bio = std::unique_ptr<BIO, FreeWith<BIO_free>>;

/// The reason for OpenSSL's latest failure. Clears its queue of errors.
std::string take_error();

/// Throws `what`, with OpenSSL's reason, unless `succeeded`.
void require(bool succeeded, std::string_view what);

/// At least one, and all whole. `what` names the source in the error.
std::vector<Certificate> read_certificates(std::string_view pem, std::string_view what);
Key read_key(std::string_view pem, std::string_view what);

std::string to_pem(const Certificate& certificate);
std::string to_pem(const Key& key);

}  // namespace ownerguard::tls
