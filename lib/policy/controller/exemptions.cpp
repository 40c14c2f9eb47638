#include "policy/controller/exemptions.hpp"

#include <algorithm>
#include <array>

#include "policy/controller/annotations.hpp"
#include "text/words.hpp"

namespace ownerguard::policy {
namespace {

/// An annotation's value in lower case and without white space. Marks are read leniently, because to miss
/// one would give an owner to an object that was meant to have none.
std::string normalised(const kube::Object& object, std::string_view key) {
  std::string value = text::lower_case(kube::lookup(object.annotations, key).value_or(""));
  std::erase_if(value, [](unsigned char letter) { return letter <= ' '; });
  return value;
}

bool has_workload_label(const kube::Object& object) {
  constexpr std::array labels{"pod-template-hash",
                              "controller-revision-hash",
                              "controller.kubernetes.io/hash",
                              "statefulset.kubernetes.io/pod-name",
                              "batch.kubernetes.io/job-name",
                              "job-name"};
  const bool adoptable = (object.api_version == "v1" && object.kind == "Pod") ||
                         (object.api_version == "apps/v1" &&
                          (object.kind == "ReplicaSet" || object.kind == "ControllerRevision"));
  return adoptable &&
         std::ranges::any_of(labels, [&](std::string_view label) { return object.labels.contains(label); });
}

}  // namespace

bool opts_out(const kube::Object& object) {
  return normalised(object, controller_annotation) == "none";
}

std::optional<std::string_view> find_exemption(const kube::Object& object) {
  if (normalised(object, "helm.sh/resource-policy") == "keep") {
    return "an object with helm.sh/resource-policy: keep";
  }
  if (("," + normalised(object, "argocd.argoproj.io/sync-options") + ",").find(",delete=false,") !=
      std::string::npos) {
    return "an object with Argo CD's sync option Delete=false";
  }
  if (object.name.starts_with("sh.helm.release.")) {
    return "a Helm release's record";
  }
  if (has_workload_label(object)) {
    return "an object that a workload's controller must be able to adopt";
  }
  return std::nullopt;
}

bool is_workload_controllers_write(const Write& write) {
  const std::string& user = write.user.name;
  return has_workload_label(write.object) &&
         (user.starts_with("system:serviceaccount:kube-system:") ||
          user == "system:kube-controller-manager" ||
          (!write.old && find_controller(write.object.owners) != nullptr));
}

}  // namespace ownerguard::policy
