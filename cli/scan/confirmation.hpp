#pragma once

#include <functional>

#include "engine/resolver.hpp"
#include "policy/write.hpp"
#include "scan/scanner.hpp"

namespace ownerguard::scan {

/// One candidate, freshly read.
struct LiveObject {
  const kube::Resource& resource;
  const policy::Write& stored;
  engine::Resolver& resolver;
  engine::Timing timing;
  bool may_postpone;
};

enum class Outcome : std::uint8_t {
  done,
  postponed,  ///< The collector is due to act, so this may be no more than a deletion in progress.
  outdated,   ///< The object has changed since it was read.
};

using Handler = std::function<async::Task<Outcome>(const LiveObject&)>;

/// Scans, then reads each candidate live and hands it to `handler`, again if that asks for it. Candidates
/// that have gone are passed over.
async::Task<> scan_and_confirm(const Job& job, Wanted wanted, engine::Resolver::Trust trust,
                               const Handler& handler, Coverage& coverage);

}  // namespace ownerguard::scan
