#pragma once

#include <functional>

#include "audit/scan.hpp"
#include "engine/finder.hpp"
#include "policy/write.hpp"

namespace ownerguard::audit {

/// One suspect, freshly read.
struct Case {
  const kube::Resource& resource;
  const policy::Write& stored;
  engine::Finder& finder;
  engine::Timing timing;
  bool may_postpone;
};

enum class Ruling : std::uint8_t {
  closed,
  postponed,  ///< The collector is due to act, so this may be no more than a deletion in progress.
  outdated,   ///< The object has changed since it was read.
};

using Judge = std::function<async::Task<Ruling>(const Case&)>;

/// Scans, then reads each suspect live and has it judged, again if need be. Those that have gone are passed
/// over.
async::Task<Coverage> examine(const Job& job, Wanted wanted, engine::Finder::Trust trust, const Judge& judge);

}  // namespace ownerguard::audit
