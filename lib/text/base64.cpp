#include "text/base64.hpp"

#include <openssl/evp.h>

#include <memory>

namespace ownerguard::text {

std::string to_base64(std::string_view bytes) {
  std::string encoded((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return encoded;
}

std::optional<std::string> from_base64(std::string_view encoded) {
  const std::unique_ptr<EVP_ENCODE_CTX, decltype(&EVP_ENCODE_CTX_free)> decoder(EVP_ENCODE_CTX_new(),
                                                                                EVP_ENCODE_CTX_free);
  std::string bytes(encoded.size(), '\0');
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  int head = 0;
  int tail = 0;
  EVP_DecodeInit(decoder.get());
  if (EVP_DecodeUpdate(decoder.get(), out, &head, reinterpret_cast<const unsigned char*>(encoded.data()),
                       static_cast<int>(encoded.size())) < 0 ||
      EVP_DecodeFinal(decoder.get(), out + head, &tail) < 0) {
    return std::nullopt;
  }
  bytes.resize(head + tail);
  return bytes;
}

}  // namespace ownerguard::text
