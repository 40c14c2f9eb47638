#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace ownerguard::fuzz {

/// Each target defines this. It may throw nothing, whatever the input.
void try_input(const std::string& input);

inline void require(bool holds, const char* promise) {
  if (!holds) {
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
  }
}

}  // namespace ownerguard::fuzz
