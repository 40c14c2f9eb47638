#include "webhook/events.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "telemetry/log.hpp"

namespace ownerguard::webhook {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

constexpr auto spacing = 1s;
constexpr auto burst = 25 * spacing;
constexpr auto repeat_after = 10min;

/// `CrossNamespaceOwner`
std::string reason_for(policy::Rule rule) {
  std::string reason;
  char previous = '-';
  for (const char letter : id_of(rule)) {
    if (letter != '-') {
      reason += previous == '-' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    previous = letter;
  }
  return reason;
}

std::string make_event(const policy::Write& write, policy::Rule rule, const std::string& message) {
  const kube::Object& object = write.object;
  const std::string now = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  const json involved{{"apiVersion", object.api_version},
                      {"kind", object.kind},
                      {"namespace", object.ns},
                      {"name", object.name.empty() ? object.generate_name : object.name},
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

Events::Events(async::Loop& loop, cluster::ApiClient& api, telemetry::Metrics& metrics)
    : loop_(loop),
      api_(api),
      sent_(metrics.events.Add({{"result", "sent"}})),
      dropped_(metrics.events.Add({{"result", "dropped"}})),
      failed_(metrics.events.Add({{"result", "failed"}})) {}

void Events::record(const policy::Write& write, policy::Rule rule, const std::string& message) {
  const kube::Object& object = write.object;
  // Each retry of a refused create has a new generated name.
  const std::string& name = object.generate_name.empty() || write.old ? object.name : object.generate_name;
  if (admit(fmt::format("{}/{}/{}/{}", id_of(rule), object.kind, object.ns, name))) {
    loop_.spawn(send(object.ns.empty() ? "default" : object.ns, make_event(write, rule, message)));
  } else {
    dropped_.Increment();
  }
}

bool Events::admit(const std::string& subject) {
  const async::Time now = async::Clock::now();
  const std::size_t key = std::hash<std::string>()(subject);
  const auto earlier = recent_.find(key);
  if (paid_until_ + spacing > now + burst ||
      (earlier != recent_.end() && now - earlier->second < repeat_after)) {
    return false;
  }
  paid_until_ = std::max(paid_until_, now) + spacing;
  std::erase_if(recent_, [&](const auto& entry) { return now - entry.second >= repeat_after; });
  recent_[key] = now;
  return true;
}

async::Task<> Events::send(std::string ns, std::string event) {
  static const kube::Resource events{.version = "v1", .plural = "events"};
  cluster::Call call;
  call.method = "POST";
  call.path = cluster::path_to(events, ns);
  call.body = std::move(event);
  call.deadline = async::Clock::now() + 10s;
  const cluster::Reply reply = co_await api_.send(call);
  (reply.ok() ? sent_ : failed_).Increment();
  if (!reply.ok()) {
    telemetry::log::debug("event not recorded", {{"reason", reply.explanation()}});
  }
}

}  // namespace ownerguard::webhook
