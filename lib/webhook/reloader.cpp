#include "webhook/reloader.hpp"

#include <algorithm>
#include <utility>

#include "async/loop.hpp"
#include "telemetry/log.hpp"
#include "text/file.hpp"

namespace ownerguard::webhook {

using namespace std::chrono_literals;
namespace log = telemetry::log;

ReloadRecord::ReloadRecord(std::string subject, telemetry::Metrics& metrics)
    : subject_(std::move(subject)),
      successes_(metrics.reloads.Add({{"subject", subject_}, {"result", "success"}})),
      failures_(metrics.reloads.Add({{"subject", subject_}, {"result", "failure"}})),
      failing_(metrics.reload_failing.Add({{"subject", subject_}})) {}

void ReloadRecord::note_loaded() {
  log::info(subject_ + " loaded");
  successes_.Increment();
  note_unchanged();
}

void ReloadRecord::note_unchanged() {
  failure_.clear();
  failing_.Set(0);
}

void ReloadRecord::note_failure(const std::string& reason) {
  if (std::exchange(failure_, reason) != reason) {
    log::error(subject_ + " not reloaded", {{"reason", reason}});
    failures_.Increment();
    failing_.Set(1);
  }
}

Reloader::Reloader(ReloadRecord record, std::vector<std::string> paths, Load load)
    : record_(std::move(record)), paths_(std::move(paths)), load_(std::move(load)), loaded_(read()) {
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
        record_.note_unchanged();
        continue;
      }
      // Half a policy is often a valid one, so a file that is being written must come to rest first.
      co_await async::sleep_for(200ms);
      if (read() == contents) {
        load_(contents);
        loaded_ = contents;
        record_.note_loaded();
      }
    } catch (const std::runtime_error& error) {
      record_.note_failure(error.what());
    }
  }
}

}  // namespace ownerguard::webhook
