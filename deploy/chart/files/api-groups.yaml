# The API groups in which the chart never grants `get` on `*`, with the resources that it grants instead.
# In RBAC, `*` includes every subresource, and some of those open a connection or return credentials.

# Granted without being named. `*` in the core group would include nodes/proxy and pods/exec.
builtIn:
  "": [configmaps, endpoints, events, limitranges, namespaces, nodes, persistentvolumeclaims,
       persistentvolumes, pods, podtemplates, replicationcontrollers, resourcequotas, secrets, serviceaccounts,
       services]
  admissionregistration.k8s.io: [mutatingwebhookconfigurations, validatingadmissionpolicies,
                                 validatingadmissionpolicybindings, validatingwebhookconfigurations]
  apiextensions.k8s.io: [customresourcedefinitions]
  apiregistration.k8s.io: [apiservices]
  apps: [controllerrevisions, daemonsets, deployments, replicasets, statefulsets]
  autoscaling: [horizontalpodautoscalers]
  batch: [cronjobs, jobs]
  certificates.k8s.io: [certificatesigningrequests]
  coordination.k8s.io: [leases]
  discovery.k8s.io: [endpointslices]
  events.k8s.io: [events]
  flowcontrol.apiserver.k8s.io: [flowschemas, prioritylevelconfigurations]
  networking.k8s.io: [ingressclasses, ingresses, ipaddresses, networkpolicies, servicecidrs]
  node.k8s.io: [runtimeclasses]
  policy: [poddisruptionbudgets]
  rbac.authorization.k8s.io: [clusterrolebindings, clusterroles, rolebindings, roles]
  resource.k8s.io: [deviceclasses, resourceclaims, resourceclaimtemplates, resourceslices]
  scheduling.k8s.io: [priorityclasses]
  storage.k8s.io: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments,
                   volumeattributesclasses]

# Aggregated APIs that serve proxies, consoles, logs or credentials. Granted only if the values name the group.
aggregated:
  aggregated.kubeadmiral.io: []
  apps.openshift.io: [deploymentconfigs]
  build.openshift.io: [buildconfigs, builds]
  cluster.core.oam.dev: [clustergateways]
  cluster.karmada.io: [clusters]
  cluster.loft.sh: []
  clusterpedia.io: []
  gateway.open-cluster-management.io: [clustergateways]
  image.openshift.io: [images, imagestreams]
  management.loft.sh: []
  platform.tkestack.io: []
  proxies.clusternet.io: []
  proxy.open-cluster-management.io: []
  search.karmada.io: [resourceregistries]
  subresources.kubevirt.io: []
  subresources.virtualization.deckhouse.io: []
  system.antrea.io: []
