#include "runtime/process.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>

#include "async/loop.hpp"

namespace ownerguard::runtime {

std::size_t claim_descriptors() {
  constexpr std::size_t most_connections = 1024;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  // The other half is for lookups, watches, probes and files, which a flood of clients must not starve.
  return std::min<std::size_t>(most_connections, limit.rlim_cur / 2);
}

async::Task<> return_memory_regularly() {
  // Below this, a freed buffer is kept for the next review, which saves faulting its pages in again.
  constexpr int largest_reused = 8 << 20;
  mallopt(M_MMAP_THRESHOLD, largest_reused);
  mallopt(M_TRIM_THRESHOLD, 2 * largest_reused);
  for (;;) {
    co_await async::sleep_for(std::chrono::seconds(2));
    malloc_trim(0);
  }
}

}  // namespace ownerguard::runtime
