#include "check/checker.hpp"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "admission/review.hpp"
#include "check/apply.hpp"
#include "check/overlay.hpp"
#include "codec/decode_error.hpp"
#include "engine/decisions.hpp"

namespace ownerguard::check {
namespace {

using async::Task;
using config::Manifest;

admission::Review decode_review(const Manifest& manifest) {
  std::string json =
      manifest.document.to_json().dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  try {
    return admission::decode_review(json);
  } catch (const codec::DecodeError& error) {
    throw config::FileError(manifest.file, manifest.document.line, error.what());
  }
}

class Checker {
 public:
  Checker(async::Loop& loop, Overlay& world, const Request& request)
      : world_(world), request_(request), index_(loop, cluster::list_once(world)) {}

  Task<Result> judge(const Manifest& manifest) {
    Result result;
    result.manifest = &manifest;
    admission::Review review;
    if (manifest.object.kind == "AdmissionReview") {
      review = decode_review(manifest);
    } else {
      review.operation = "CREATE";
      review.write = co_await as_write(manifest, result.plan.undecided);
    }
    policy::Write& write = review.write;
    result.object = write.object;
    if (!review.can_change_references() || !result.undecided().empty()) {
      co_return result;
    }

    result.plan = co_await engine::mutate(finder_, request_.policy, write, timing_);
    result.plan.apply_to(write.object);
    result.verdict = co_await engine::validate(finder_, request_.policy, write, timing_);
    co_return result;
  }

 private:
  Task<policy::Write> as_write(const Manifest& manifest, std::string& undecided) {
    const kube::Object& object = manifest.object;
    const kube::Resource& resource = *world_.catalog().find(object.api_version, object.kind);
    policy::Write write;
    write.group = resource.group;
    write.plural = resource.plural;
    write.user = request_.user;
    write.object = object;

    const kube::Lookup stored = co_await world_.stored(resource, object.ns, object.name);
    if (stored.state == kube::Lookup::State::unknown) {
      undecided = "the stored object could not be read: " + stored.reason;
    } else if (stored.state == kube::Lookup::State::found) {
      write.old = policy::as_stored(resource, stored.object).object;
      write.object = applied(object, stored.object);
      if (write.object.owners.size() > 1 && write.object.owners != stored.object.owners) {
        const std::string whole = co_await world_.read_whole(resource, object.ns, object.name);
        write.content.keys = changed_keys(manifest.document, whole);
      }
    }
    co_return write;
  }

  Overlay& world_;
  const Request& request_;
  cluster::Index index_;
  // The index also holds the manifests' own uids, which a stored namesake overrules.
  engine::Finder finder_{world_, index_, engine::Finder::Trust::live_reads_only};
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

Task<std::vector<Result>> check(cluster::Source& source, std::vector<Manifest>& manifests,
                                const Request& request) {
  constexpr std::size_t side_by_side = 16;
  async::Loop* loop = co_await async::this_loop();
  Overlay world(source, manifests, request.default_ns);
  co_await world.prefetch();
  Checker checker(*loop, world, request);
  std::vector<Result> results(manifests.size());
  const std::function<Task<>(std::size_t)> judge = [&](std::size_t position) -> Task<> {
    results[position] = co_await checker.judge(manifests[position]);
  };
  co_await async::for_each_index(manifests.size(), side_by_side, judge);
  co_return results;
}

}  // namespace ownerguard::check
