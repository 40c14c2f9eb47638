#include "runtime/events.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "telemetry/log.hpp"

namespace ownerguard::runtime {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

constexpr auto spacing = 1s;
constexpr auto burst = 25 * spacing;
constexpr auto repeat_after = 10min;

/// `CrossNamespaceOwner`
std::string reason_for(const policy::Rule& rule) {
  std::string reason;
  char previous = '-';
  for (const char letter : rule.id) {
    if (letter != '-') {
      reason += previous == '-' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    previous = letter;
  }
  return reason;
}

std::string make_event(const policy::Write& write, const policy::Rule& rule, const std::string& message) {
  const kube::Object& object = write.object;
  const std::string now = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  const json involved{{"apiVersion", object.api_version},
                      {"kind", object.kind},
                      {"namespace", object.ns},
                      {"name", object.name_or_prefix()},
                      {"uid", write.uid()}};
  const json event{
      {"metadata", {{"generateName", "ownerguard-"}}},
      {"involvedObject", involved},
      {"type", "Warning"},
      {"reason", reason_for(rule)},
      {"message", message.substr(0, 1024)},
      {"source", {{"component", "ownerguard"}}},
      {"count", 1},
      {"firstTimestamp", now},
      {"lastTimestamp", now},
  };
  return event.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace

Events::Events(async::TaskGroup& background, api::Client& client, telemetry::Metrics& metrics)
    : background_(background),
      client_(client),
      sent_(metrics.events.Add({{"result", "sent"}})),
      dropped_(metrics.events.Add({{"result", "dropped"}})),
      failed_(metrics.events.Add({{"result", "failed"}})) {}

void Events::record(const policy::Write& write, const policy::Rule& rule, const std::string& message) {
  const kube::Object& object = write.object;
  // Each retry of a refused create has a new generated name.
  const std::string& name = object.generate_name.empty() || write.old ? object.name : object.generate_name;
  if (admit(fmt::format("{}/{}/{}/{}", rule.id, object.kind, object.ns, name))) {
    background_.spawn(send(object.ns.empty() ? "default" : object.ns, make_event(write, rule, message)));
  } else {
    dropped_.Increment();
  }
}

bool Events::admit(const std::string& subject) {
  const async::Time now = async::Clock::now();
  const std::size_t key = std::hash<std::string>()(subject);
  const auto earlier = recent_.find(key);
  if (budget_used_until_ + spacing > now + burst ||
      (earlier != recent_.end() && now - earlier->second < repeat_after)) {
    return false;
  }
  budget_used_until_ = std::max(budget_used_until_, now) + spacing;
  std::erase_if(recent_, [&](const auto& entry) { return now - entry.second >= repeat_after; });
  recent_[key] = now;
  return true;
}

async::Task<> Events::send(std::string ns, std::string event) {
  static const kube::Resource events{.version = "v1", .plural = "events"};
  api::Call call;
  call.method = "POST";
  call.path = api::path_to(events, ns);
  call.body = std::move(event);
  call.deadline = async::Clock::now() + 10s;
  const api::Result<api::Response> response = co_await client_.send_once(call);
  (response ? sent_ : failed_).Increment();
  if (!response) {
    const std::string reason = response.error().explanation();
    telemetry::log::debug("event not recorded", {{"reason", reason}});
  }
}

}  // namespace ownerguard::runtime
