#include "runtime/reloader.hpp"

#include <algorithm>
#include <utility>

#include "async/loop.hpp"
#include "telemetry/log.hpp"
#include "text/file.hpp"

namespace ownerguard::runtime {

using namespace std::chrono_literals;
namespace log = telemetry::log;

ReloadStatus::ReloadStatus(std::string subject, telemetry::Metrics& metrics)
    : subject_(std::move(subject)),
      successes_(metrics.reloads.Add({{"subject", subject_}, {"result", "success"}})),
      failures_(metrics.reloads.Add({{"subject", subject_}, {"result", "failure"}})),
      failing_(metrics.reload_failing.Add({{"subject", subject_}})) {}

void ReloadStatus::note_loaded() {
  log::info(subject_ + " loaded");
  successes_.Increment();
  note_unchanged();
}

void ReloadStatus::note_unchanged() {
  failure_.clear();
  failing_.Set(0);
}

void ReloadStatus::note_failure(const std::string& reason) {
  if (std::exchange(failure_, reason) != reason) {
    log::error(subject_ + " not reloaded", {{"reason", reason}});
    failures_.Increment();
    failing_.Set(1);
  }
}

Reloader::Reloader(ReloadStatus status, std::vector<std::string> paths, Load load)
    : status_(std::move(status)), paths_(std::move(paths)), load_(std::move(load)), loaded_(read()) {
  load_(loaded_);
}

Reloader::Contents Reloader::read() const {
  Contents contents(paths_.size());
  std::ranges::transform(paths_, contents.begin(), text::read_file);
  return contents;
}

async::Task<> Reloader::run() {
  for (;;) {
    co_await async::sleep_for(1s);
    try {
      const Contents contents = read();
      if (contents == loaded_) {
        status_.note_unchanged();
        continue;
      }
      // Half a policy is often a valid one, so the file is loaded only once it has stopped changing.
      co_await async::sleep_for(200ms);
      if (read() == contents) {
        load_(contents);
        loaded_ = contents;
        status_.note_loaded();
      }
    } catch (const std::runtime_error& error) {
      async::rethrow_if_cancellation(error);
      status_.note_failure(error.what());
    }
  }
}

}  // namespace ownerguard::runtime
