#include "kube/packed_uid.hpp"

#include <openssl/sha.h>

#include <array>
#include <cstring>

namespace ownerguard::kube {
namespace {

/// Only the form that Kubernetes writes: uids are compared as text, so another spelling is another uid.
bool pack_uuid(std::string_view uid, PackedUid& packed) {
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (uid.size() != shape.size()) {
    return false;
  }
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const char letter = uid[i];
    const bool digit = letter >= '0' && letter <= '9';
    if (shape[i] == '-' ? letter != '-' : !digit && (letter < 'a' || letter > 'f')) {
      return false;
    }
    if (letter != '-') {
      std::uint64_t& half = i < shape.size() / 2 ? packed.high : packed.low;
      half = half << 4U | static_cast<unsigned>(digit ? letter - '0' : letter - 'a' + 10);
    }
  }
  return true;
}

}  // namespace

PackedUid::PackedUid(std::string_view uid) {
  if (!pack_uuid(uid, *this)) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(uid.data()), uid.size(), digest.data());
    std::memcpy(&high, digest.data(), sizeof high);
    std::memcpy(&low, digest.data() + sizeof high, sizeof low);
  }
}

}  // namespace ownerguard::kube
