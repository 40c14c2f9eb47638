#include "kube/built_in.hpp"

#include <algorithm>

#include "kube/names.hpp"

namespace ownerguard::kube {
namespace {

struct Group {
  std::string_view api_version;
  std::vector<std::string_view> namespaced;
  std::vector<std::string_view> cluster_scoped;
};

std::vector<Group> groups() {
  return {
      {"v1",
       {"ConfigMap", "Endpoints", "Event", "LimitRange", "PersistentVolumeClaim", "Pod", "PodTemplate",
        "ReplicationController", "ResourceQuota", "Secret", "Service", "ServiceAccount"},
       {"Namespace", "Node", "PersistentVolume"}},
      {"admissionregistration.k8s.io/v1",
       {},
       {"MutatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
        "ValidatingWebhookConfiguration"}},
      {"apiextensions.k8s.io/v1", {}, {"CustomResourceDefinition"}},
      {"apiregistration.k8s.io/v1", {}, {"APIService"}},
      {"apps/v1", {"ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}, {}},
      {"autoscaling/v2", {"HorizontalPodAutoscaler"}, {}},
      {"autoscaling/v1", {"HorizontalPodAutoscaler"}, {}},
      {"batch/v1", {"CronJob", "Job"}, {}},
      {"certificates.k8s.io/v1", {}, {"CertificateSigningRequest"}},
      {"coordination.k8s.io/v1", {"Lease"}, {}},
      {"discovery.k8s.io/v1", {"EndpointSlice"}, {}},
      {"events.k8s.io/v1", {"Event"}, {}},
      {"flowcontrol.apiserver.k8s.io/v1", {}, {"FlowSchema", "PriorityLevelConfiguration"}},
      {"networking.k8s.io/v1", {"Ingress", "NetworkPolicy"}, {"IngressClass", "IPAddress", "ServiceCIDR"}},
      {"node.k8s.io/v1", {}, {"RuntimeClass"}},
      {"policy/v1", {"PodDisruptionBudget"}, {}},
      {"rbac.authorization.k8s.io/v1", {"Role", "RoleBinding"}, {"ClusterRole", "ClusterRoleBinding"}},
      {"resource.k8s.io/v1", {"ResourceClaim", "ResourceClaimTemplate"}, {"DeviceClass", "ResourceSlice"}},
      {"scheduling.k8s.io/v1", {}, {"PriorityClass"}},
      {"storage.k8s.io/v1",
       {"CSIStorageCapacity"},
       {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"}},
  };
}

std::vector<Resource> expand_groups() {
  std::vector<Resource> resources;
  for (const Group& group : groups()) {
    const GroupVersion served = split_api_version(group.api_version);
    for (const bool namespaced : {true, false}) {
      for (const std::string_view kind : namespaced ? group.namespaced : group.cluster_scoped) {
        resources.push_back({.group = std::string(served.group),
                             .version = std::string(served.version),
                             .kind = std::string(kind),
                             .plural = guess_plural(kind),
                             .namespaced = namespaced});
      }
    }
  }
  return resources;
}

}  // namespace

const std::vector<Resource>& built_in_resources() {
  static const std::vector<Resource> resources = expand_groups();
  return resources;
}

bool is_built_in_group(std::string_view group) {
  return std::ranges::any_of(built_in_resources(),
                             [&](const Resource& known) { return known.group == group; });
}

}  // namespace ownerguard::kube
