// An AdmissionReview, from the bytes of the request through both hooks to the bytes of the response.

#include "admission/review.hpp"

#include <nlohmann/json.hpp>

#include "admission/response.hpp"
#include "codec/decode_error.hpp"
#include "files/policy_file.hpp"
#include "fuzz/target.hpp"
#include "policy/mutation.hpp"
#include "policy/validation.hpp"
#include "unit/world.hpp"

namespace ownerguard::fuzz {
namespace {

using nlohmann::json;

constexpr const char* every_feature = R"(
actions: {contested-object: deny}
exceptions:
  - match: {users: ["velero*"]}
    actions: {missing-owner: strip, cross-namespace-owner: strip, duplicate-owner: strip}
controllers:
  - {name: labelled, match: {resources: [secrets]}, owner: "ConfigMap/{label:owner}", replace: true}
  - {name: named, match: {resources: [configmaps], names: ["tracker*"]}, owner: "Tracker/{name}"}
  - {name: sole, match: {resources: [pods]}, promote: ReplicaSet.apps}
  - {name: marked, match: {}, inherit: true}
)";

void check_response(const std::string& uid, const admission::Response& response) {
  const json sent = json::parse(admission::encode(uid, response)).at("response");
  require(sent.at("uid") == uid, "the response echoes the uid");
  require(response.patch.empty() || json::accept(response.patch), "the patch is JSON");
  for (const json& entry : sent.value("warnings", json::array())) {
    const auto& warning = entry.get_ref<const std::string&>();
    require(warning.size() <= 256, "no warning is long enough to be cut");
    require(warning.find('\n') == std::string::npos,
            "no warning has a newline, for which it would be dropped");
  }
}

}  // namespace

void try_input(const std::string& input) {
  static const policy::Policy policy = files::parse_policy(every_feature, "policy.yaml");
  static test::World world;
  std::string body = input;
  admission::Review review;
  try {
    review = admission::decode_review(body);
  } catch (const codec::DecodeError&) {
    return;
  }
  const policy::Verdict verdict = policy::validate(policy, review.write, world);
  const policy::Planned plan = policy::plan_mutation(policy, review.write, world);
  for (const auto mode : {admission::Mode::enforce, admission::Mode::warn}) {
    check_response(review.uid, admission::respond(verdict, mode));
    check_response(review.uid, admission::respond(plan, review.write.object, mode));
  }
}

}  // namespace ownerguard::fuzz
