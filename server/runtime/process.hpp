#pragma once

#include <cstddef>

#include "async/task.hpp"

/// What a long-running server asks of the operating system and the allocator.
namespace ownerguard::runtime {

/// Takes all the descriptors that it may have, and returns how many can go to clients.
std::size_t claim_descriptors();

/// glibc keeps what a large list or request has freed, unless it is told to give it back.
async::Task<> return_memory_regularly();

}  // namespace ownerguard::runtime
