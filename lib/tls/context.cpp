#include "tls/context.hpp"

#include <openssl/ssl.h>

#include "tls/issuer.hpp"
#include "tls/openssl.hpp"

namespace ownerguard::tls {
namespace {

Context make_context(const SSL_METHOD* method, const Material& material) {
  Context context(SSL_CTX_new(method), SSL_CTX_free);
  SSL_CTX* raw = context.get();
  require(raw != nullptr, "cannot start TLS");
  SSL_CTX_set_min_proto_version(raw, TLS1_2_VERSION);
  require(SSL_CTX_set_cipher_list(raw, "ECDHE+AESGCM:ECDHE+CHACHA20") == 1, "cannot choose ciphers");
  // AES-128 first, as in Go: it is the cheapest, and no weaker than the P-256 keys beside it.
  require(SSL_CTX_set_ciphersuites(
              raw, "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256") == 1,
          "cannot choose ciphers");
  SSL_CTX_set_options(raw, SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
  // HTTP frames its own messages, so a missing close_notify cannot pass for the end of one.
  SSL_CTX_set_options(raw, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_TICKET);
  SSL_CTX_set_read_ahead(raw, 1);

  if (!material.authorities.empty()) {
    for (const Certificate& authority : read_certificates(material.authorities, "the CA")) {
      require(X509_STORE_add_cert(SSL_CTX_get_cert_store(raw), authority.get()) == 1, "cannot trust the CA");
    }
    // As Go does, accept a pinned intermediate as the root of trust.
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(raw), X509_V_FLAG_PARTIAL_CHAIN);
  }
  return context;
}

void use_identity(SSL_CTX* context, const Material& material) {
  const auto chain = read_certificates(material.certificate, "the certificate");
  const Key key = read_key(material.key, "the key");
  require(X509_check_private_key(chain.front().get(), key.get()) == 1,
          "the key does not belong to the certificate");
  require(SSL_CTX_use_certificate(context, chain.front().get()) == 1 &&
              SSL_CTX_use_PrivateKey(context, key.get()) == 1,
          "cannot use the certificate");
  for (std::size_t i = 1; i < chain.size(); ++i) {
    require(SSL_CTX_add1_chain_cert(context, chain[i].get()) == 1, "cannot use the certificate's chain");
  }
}

}  // namespace

Context make_server_context(const Material& material) {
  Context context = make_context(TLS_server_method(), material);
  use_identity(context.get(), material);
  // The API server never resumes a session, so tickets and a cache would be work for nothing.
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_mode(context.get(), SSL_MODE_NO_AUTO_CHAIN);
  if (!material.authorities.empty()) {
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  }
  return context;
}

Context make_client_context(const Material& material, bool verify) {
  Context context = make_context(TLS_client_method(), material);
  if (!material.certificate.empty() || !material.key.empty()) {
    use_identity(context.get(), material);
  }
  if (verify && material.authorities.empty()) {
    require(SSL_CTX_set_default_verify_paths(context.get()) == 1, "cannot load the system's CAs");
  }
  SSL_CTX_set_verify(context.get(), verify ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  return context;
}

std::chrono::sys_seconds expiry_of(const Context& context) {
  return expiry_of(*SSL_CTX_get0_certificate(context.get()));
}

}  // namespace ownerguard::tls
