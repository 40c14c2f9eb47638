#include "check/checker.hpp"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "admission/review.hpp"
#include "check/apply.hpp"
#include "check/overlay.hpp"
#include "codec/decode_error.hpp"
#include "engine/decisions.hpp"
#include "policy/rules/rules.hpp"

namespace ownerguard::check {
namespace {

using async::Task;
using files::Manifest;

constexpr const char* stored_unread = "the stored object could not be read: ";

admission::Review decode_review(const Manifest& manifest) {
  std::string json =
      manifest.document.to_json().dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  try {
    return admission::decode_review(json);
  } catch (const codec::DecodeError& error) {
    throw files::FileError(manifest.file, manifest.document.line, error.what());
  }
}

class Checker {
 public:
  Checker(async::TaskGroup& background, Overlay& world, const Request& request)
      : world_(world), request_(request), index_(background, index::list_once(world)) {}

  Task<> judge_all(const std::vector<Manifest>& manifests, std::vector<Result>& results) {
    constexpr std::size_t side_by_side = 16;
    results.resize(manifests.size());
    const std::function<Task<>(std::size_t)> judge_one = [&](std::size_t position) -> Task<> {
      results[position] = co_await judge(manifests[position]);
    };
    co_await async::for_each_index(manifests.size(), side_by_side, judge_one);
  }

 private:
  Task<Result> judge(const Manifest& manifest) {
    Result result;
    result.manifest = &manifest;
    admission::Review review;
    if (manifest.object.kind == "AdmissionReview") {
      review = decode_review(manifest);
    } else {
      review.operation = "CREATE";
      review.write = co_await as_write(manifest, result.verdict);
    }
    policy::Write& write = review.write;
    result.object = write.object;
    result.plan = policy::Plan(write.object);
    if (!review.can_change_references() || result.verdict.failure) {
      co_return result;
    }
    policy::Planned planned = co_await engine::mutate(resolver_, request_.policy, write, timing_);
    if (auto* plan = planned.as<policy::Plan>()) {
      result.plan = std::move(*plan);
      result.plan.apply_to(write.object);
    }
    std::vector<std::string> unchecked = std::move(result.verdict.unchecked);
    result.verdict = co_await engine::validate(resolver_, request_.policy, write, timing_);
    std::ranges::move(unchecked, std::back_inserter(result.verdict.unchecked));
    if (const auto* failure = planned.as<kube::Unavailable>()) {
      result.verdict.failure = *failure;
    }
    co_return result;
  }

  /// The write that applying the manifest would be. What cannot be read is noted in `verdict`.
  Task<policy::Write> as_write(const Manifest& manifest, policy::Verdict& verdict) {
    const kube::Object& object = manifest.object;
    const kube::Resource& resource = *world_.catalog().find(object.api_version, object.kind);
    policy::Write write;
    write.group = resource.group;
    write.plural = resource.plural;
    write.user = request_.user;
    write.object = object;

    const kube::Lookup lookup = co_await world_.stored(resource, object.ns, object.name);
    const auto* stored = lookup.as<kube::Object>();
    if (const auto* failure = lookup.as<kube::Unavailable>()) {
      verdict.failure = kube::Unavailable{stored_unread + failure->reason};
    } else if (lookup.is<kube::Unreadable>() && world_.knows_every_kind() && !object.owners.empty()) {
      note_unknown_content(write, lookup.as<kube::Unreadable>()->reason, verdict);
    } else if (stored != nullptr) {
      write.old = policy::as_stored(resource, *stored).object;
      write.object = applied(object, *stored);
    }
    if (stored != nullptr && write.object.owners.size() > 1 && write.object.owners != stored->owners) {
      const api::Result<std::string> whole = co_await world_.read_whole(resource, object.ns, object.name);
      if (whole) {
        write.content.keys = changed_keys(manifest.document, *whole);
      } else {
        note_unknown_content(write, whole.error().summary(), verdict);
      }
    }
    co_return write;
  }

  /// Without the stored content, contested-object cannot be judged.
  void note_unknown_content(const policy::Write& write, const std::string& reason,
                            policy::Verdict& verdict) const {
    const policy::Action action = request_.policy.actions_for(write).of(policy::rules::contested_object);
    const std::string what = stored_unread + reason + ", so contested-object was not checked";
    if (action == policy::Action::deny) {
      verdict.failure = kube::Unavailable{what};
    } else if (action == policy::Action::warn && write.old) {
      verdict.unchecked.push_back(policy::unchecked_warning(what));
    }
  }

  Overlay& world_;
  const Request& request_;
  index::Index index_;
  // The index must approve nothing: it holds the uids in the manifests, and a stored object of the same name
  // keeps its own.
  engine::Resolver resolver_{world_, index_, engine::Resolver::Trust::live_reads_only};
  engine::Timing timing_{async::Clock::now()};
};

}  // namespace

int Result::line_of(const policy::Finding& finding) const {
  const kube::OwnerReferences& references =
      finding.action == policy::Action::strip ? plan.before.references : plan.after.references;
  if (finding.reference) {
    const kube::OwnerReferences& written = manifest->object.owners;
    const auto entry = std::ranges::find(written, references.at(*finding.reference).identity(),
                                         &kube::OwnerReference::identity);
    if (entry != written.end()) {
      return manifest->document["metadata"]["ownerReferences"].children.at(entry - written.begin()).line;
    }
  }
  return manifest->document.line;
}

Task<> check(api::Source& source, std::vector<Manifest>& manifests, const Request& request,
             std::vector<Result>& results) {
  Overlay world(source, manifests, request.default_ns);
  co_await world.prefetch();
  async::TaskGroup tasks(co_await boost::asio::this_coro::executor);
  Checker checker(tasks, world, request);
  co_await tasks.run(checker.judge_all(manifests, results));
}

}  // namespace ownerguard::check
