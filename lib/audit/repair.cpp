#include "audit/repair.hpp"

#include <nlohmann/json.hpp>

#include "admission/json_patch.hpp"
#include "audit/examination.hpp"

namespace ownerguard::audit {
namespace {

using async::Task;
using engine::Mending;
using nlohmann::json;

/// The patch applies only to the very object, in the very state, that it was planned for.
std::string guarded(json patch, const kube::Object& object) {
  const json guards{
      {{"op", "test"}, {"path", "/metadata/uid"}, {"value", object.uid}},
      {{"op", "test"}, {"path", "/metadata/resourceVersion"}, {"value", object.resource_version}}};
  patch.insert(patch.begin(), guards.begin(), guards.end());
  return patch.dump();
}

class Repairer {
 public:
  Repairer(const Job& job, Mending mending, cluster::ApiClient* api, Repairs& repairs)
      : job_(job), mending_(mending), api_(api), repairs_(repairs) {}

  Task<Ruling> mend(const Case& hearing) {
    engine::Repair planned =
        co_await engine::repair(hearing.finder, job_.policy, hearing.stored, mending_, hearing.timing);
    // To take the reference off now would save an object whose owner was deleted on purpose.
    if (planned.collector_will_act && hearing.may_postpone) {
      co_return Ruling::postponed;
    }
    const kube::Object& object = hearing.stored.object;
    Repair repair;
    repair.subject = Subject::of(object);
    repair.plan = std::move(planned.plan);
    const policy::Plan& plan = repair.plan;
    repair.reason = planned.unmended.empty() ? "" : planned.unmended.front().message();
    if (!plan.undecided.empty()) {
      repair.state = Repair::State::failed;
      repair.reason = plan.undecided;
    } else if (plan.changes()) {
      const json patch = admission::to_json_patch(plan, object);
      repair.patch = patch.dump();
      if (api_ != nullptr) {
        const bool current = co_await send(hearing, patch, repair);
        if (!current) {
          co_return Ruling::outdated;
        }
      }
    } else if (!plan.warnings.empty()) {
      repair.state = Repair::State::left;
      repair.reason = plan.warnings.front();
    } else if (!planned.unmended.empty()) {
      repair.state = Repair::State::left;
    } else {
      co_return Ruling::closed;
    }
    repair.still_wrong = std::move(repair.state == Repair::State::applied ? planned.unmended : planned.found);
    repairs_.objects.push_back(std::move(repair));
    co_return Ruling::closed;
  }

 private:
  /// False if the object has changed or gone since it was read.
  Task<bool> send(const Case& hearing, const json& patch, Repair& repair) {
    const kube::Object& object = hearing.stored.object;
    cluster::Call call;
    call.method = "PATCH";
    call.path = cluster::path_to(hearing.resource, object.ns, object.name);
    call.query.emplace_back("fieldManager",
                            mending_ == Mending::undo ? policy::Write::undo_manager : "ownerguard");
    call.accept = cluster::accept_metadata;
    call.content_type = cluster::json_patch_type;
    call.body = guarded(patch, object);
    const cluster::Reply reply = co_await api_->send(call);
    if (reply.ok()) {
      repair.state = Repair::State::applied;
      co_return true;
    }
    repair.state = Repair::State::failed;
    repair.reason = reply.explanation();
    // A failed guard and an invalid object both give 422. Only the object can tell which it was.
    const kube::Lookup now =
        co_await job_.source.read(hearing.resource, object.ns, object.name, async::Time::max());
    co_return now.state != kube::Lookup::State::absent &&
        (now.state != kube::Lookup::State::found || now.object.resource_version == object.resource_version);
  }

  const Job& job_;
  Mending mending_;
  cluster::ApiClient* api_;
  Repairs& repairs_;
};

}  // namespace

Task<Repairs> repair(Job job, Mending mending, cluster::ApiClient* api) {
  Repairs repairs;
  Repairer repairer(job, mending, api, repairs);
  const Judge judge = [&](const Case& hearing) { return repairer.mend(hearing); };
  const Wanted wanted = mending == Mending::undo ? Wanted::filled_objects : Wanted::faults;
  repairs.coverage = co_await examine(job, wanted, engine::Finder::Trust::live_reads_only, judge);
  std::ranges::sort(repairs.objects, {}, [](const Repair& entry) { return entry.subject.order(); });
  co_return repairs;
}

}  // namespace ownerguard::audit
