#include "repair/repairer.hpp"

#include <list>
#include <nlohmann/json.hpp>

#include "admission/json_patch.hpp"
#include "async/loop.hpp"
#include "codec/decode_error.hpp"
#include "codec/object.hpp"
#include "engine/decisions.hpp"
#include "scan/confirmation.hpp"

namespace ownerguard::repair {
namespace {

using async::Task;
using nlohmann::json;
using scan::LiveObject;
using scan::Outcome;
using State = Repair::State;

/// The patch applies only to the very object, in the very state, that it was planned for.
std::string guarded(json patch, const kube::Object& object) {
  const json guards{
      {{"op", "test"}, {"path", "/metadata/uid"}, {"value", object.uid}},
      {{"op", "test"}, {"path", "/metadata/resourceVersion"}, {"value", object.resource_version}}};
  patch.insert(patch.begin(), guards.begin(), guards.end());
  return patch.dump();
}

/// After any other error, such as a timeout, the patch may have been stored all the same.
bool is_refusal(const api::Error& error) {
  return error.is<api::Status>() && error.as<api::Status>()->code < 500;
}

/// Whether the stored object still has the references that the plan was to change.
bool was_undone(api::Response& response, const policy::Plan& plan) {
  try {
    return plan.before.references != plan.after.references &&
           codec::decode_object(response.body).owners == plan.before.references;
  } catch (const codec::DecodeError&) {
    return false;
  }
}

/// What to report of an object before any patch is sent. Nothing if all is well with it.
std::optional<Repair> describe(const engine::RepairDecision& decision, const kube::Object& object) {
  const policy::Verdict& verdict = decision.before.verdict;
  Repair repair{.subject = scan::Subject::of(object), .still_wrong = verdict.findings};
  const auto with = [&](State state, std::string reason) {
    repair.state = state;
    repair.reason = std::move(reason);
    return std::move(repair);
  };
  if (const auto* failure = decision.plan.as<kube::Unavailable>()) {
    return with(State::failed, failure->reason);
  }
  const auto* plan = decision.plan.as<policy::Plan>();
  const std::string remaining = decision.remaining.empty() ? "" : decision.remaining.front().message();
  if (plan != nullptr && plan->changes()) {
    repair.plan = *plan;
    repair.patch = admission::to_json_patch(*plan, object).dump();
    return with(State::planned, remaining);
  }
  if (!verdict.unchecked.empty() || verdict.failure) {
    return with(State::failed,
                verdict.unchecked.empty() ? verdict.failure->reason : verdict.unchecked.front());
  }
  if (plan == nullptr) {
    const policy::Finding* fault = verdict.findings.empty() ? nullptr : &verdict.findings.front();
    const std::string problem =
        fault != nullptr ? std::string(fault->rule->id) + ": " + fault->explanation.problem + " " : "";
    return with(State::left, problem + decision.plan.as<policy::Unsafe>()->reason);
  }
  if (!plan->warnings.empty() || !decision.remaining.empty()) {
    return with(State::left, plan->warnings.empty() ? remaining : plan->warnings.front());
  }
  return std::nullopt;
}

class Repairer {
 public:
  Repairer(const scan::Job& job, const policy::RepairOptions& options, api::Client* client, Repairs& repairs)
      : job_(job), options_(options), client_(client), repairs_(repairs) {}

  Task<Outcome> mend(const LiveObject& live) {
    engine::RepairDecision decision =
        co_await engine::repair(live.resolver, job_.policy, live.stored, options_, live.timing);
    if (decision.before.collector_will_act && live.may_postpone && !options_.rescue) {
      co_return Outcome::postponed;
    }
    std::optional<Repair> repair = describe(decision, live.stored.object);
    if (!repair || repairs_.interrupted) {
      co_return Outcome::done;
    }
    if (repair->state == State::planned && client_ != nullptr) {
      co_return co_await apply(live, std::move(*repair), decision.remaining);
    }
    repairs_.objects.push_back(std::move(*repair));
    co_return Outcome::done;
  }

  /// Returns after a signal, once the patches in flight have been answered. A second signal ends that wait.
  Task<> stop_on_signal() {
    co_await async::termination();
    repairs_.interrupted = true;
    co_await async::first_of(async::termination(), wait_for_answers());
  }

  void report_unanswered() {
    for (Repair& repair : in_flight_) {
      repair.state = State::failed;
      repair.reason = "interrupted before the API server answered, so the patch may or may not be stored";
      repairs_.objects.push_back(std::move(repair));
    }
  }

 private:
  Task<> wait_for_answers() {
    const async::Time deadline = async::Clock::now() + std::chrono::seconds(10);
    for (bool waiting = true; waiting && !in_flight_.empty();) {
      waiting = co_await answered_.wait(deadline);
    }
  }

  Task<Outcome> apply(const LiveObject& live, Repair planned, std::vector<policy::Finding>& remaining) {
    const kube::Object& object = live.stored.object;
    const auto repair = in_flight_.insert(in_flight_.end(), std::move(planned));
    api::Call call;
    call.method = "PATCH";
    call.path = api::path_to(live.resource, object.ns, object.name);
    call.query.emplace_back("fieldManager", options_.undo ? policy::Write::undo_manager : "ownerguard");
    call.accept = api::accept_metadata;
    call.content_type = api::json_patch_type;
    call.body = guarded(json::parse(repair->patch), object);
    api::Result<api::Response> response = co_await client_->send(call);

    repair->state = State::failed;
    bool outdated = false;
    if (response && was_undone(*response, repair->plan)) {
      repair->reason = "an admission webhook undid the patch; is --policy the one that the webhook has?";
    } else if (response) {
      repair->state = State::applied;
      repair->still_wrong = std::move(remaining);
    } else if (is_refusal(response.error())) {
      repair->reason = response.error().explanation();
      outdated = co_await has_changed(live);
    } else {
      repair->reason = response.error().explanation() + "; the patch may or may not be stored";
    }
    if (!outdated) {
      repairs_.objects.push_back(std::move(*repair));
    }
    in_flight_.erase(repair);
    answered_.notify();
    co_return outdated ? Outcome::outdated : Outcome::done;
  }

  /// A failed guard and an invalid object both give 422. Only the object can tell which it was.
  Task<bool> has_changed(const LiveObject& live) {
    const kube::Object& object = live.stored.object;
    const kube::Lookup lookup =
        co_await job_.source.read(live.resource, object.ns, object.name, async::Time::max());
    const auto* now = lookup.as<kube::Object>();
    co_return lookup.is<kube::NotFound>() ||
        (now != nullptr && now->resource_version != object.resource_version);
  }

  const scan::Job& job_;
  const policy::RepairOptions& options_;
  api::Client* client_;
  Repairs& repairs_;
  std::list<Repair> in_flight_;
  async::Signal answered_;
};

}  // namespace

Task<> repair(const scan::Job& job, const policy::RepairOptions& options, api::Client* client,
              Repairs& repairs) {
  Repairer repairer(job, options, client, repairs);
  const scan::Handler handler = [&](const LiveObject& live) { return repairer.mend(live); };
  const scan::Wanted wanted = options.undo ? scan::Wanted::filled_objects : scan::Wanted::faults;
  co_await async::first_of(repairer.stop_on_signal(),
                           scan::scan_and_confirm(job, wanted, engine::Resolver::Trust::live_reads_only,
                                                  handler, repairs.coverage));
  repairer.report_unanswered();
  std::ranges::sort(repairs.objects, {}, [](const Repair& entry) { return entry.subject.order(); });
}

}  // namespace ownerguard::repair
