#pragma once

#include <stdexcept>

namespace ownerguard::codec {

/// Input that is not what it should be. The message names the field and never repeats a value.
class DecodeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ownerguard::codec
