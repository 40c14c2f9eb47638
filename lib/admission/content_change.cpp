#include "admission/content_change.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <memory>
#include <stdexcept>

namespace ownerguard::admission {
namespace {

using Key = std::array<unsigned char, 32>;

Key random_key() {
  Key key{};
  if (RAND_bytes(key.data(), key.size()) != 1) {
    throw std::runtime_error("the system has no source of randomness");
  }
  return key;
}

std::uint64_t digest(const RawMembers& members) {
  static const Key key = random_key();
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(hash.get(), EVP_sha256());
  EVP_DigestUpdate(hash.get(), key.data(), key.size());
  for (const auto& [name, json] : members) {
    EVP_DigestUpdate(hash.get(), name.data(), name.size());
    EVP_DigestUpdate(hash.get(), json.data(), json.size());
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> whole{};
  EVP_DigestFinal(hash.get(), whole.data(), nullptr);
  std::uint64_t prefix = 0;
  std::memcpy(&prefix, whole.data(), sizeof prefix);
  return prefix;
}

}  // namespace

policy::ContentChange compare_content(RawMembers before, RawMembers after) {
  std::ranges::sort(before);
  std::ranges::sort(after);
  RawMembers differing;
  std::ranges::set_symmetric_difference(before, after, std::back_inserter(differing));
  if (differing.empty()) {
    return {};
  }
  policy::ContentChange change{.digest_before = digest(before), .digest_after = digest(after)};
  for (const auto& [key, json] : differing) {
    if (change.keys.empty() || change.keys.back() != key) {
      change.keys.emplace_back(key);
    }
  }
  return change;
}

}  // namespace ownerguard::admission
