# `warn` reports what `enforce` would deny or patch, and makes every webhook entry fail open.
mode: enforce

# The policy file, inline. The mutating webhook's registration is derived from it.
policy: {}

# Writes in these namespaces are never sent to the webhook. kube-system, kube-node-lease, the release's own
# namespace and OpenShift's run levels 0 and 1 are always excluded.
excludedNamespaces: []

image:
  # Required. No image is published: build the Dockerfile, push it, and name it here.
  repository: ""
  tag: ""     # the chart's appVersion if empty
  digest: ""  # sha256:..., used instead of the tag
  pullPolicy: IfNotPresent
  pullSecrets: []  # names of Secrets

rbac:
  # The kinds that may be listed and watched as owners. The default can read every Secret.
  # A reference to a kind that is left out is allowed, with a warning.
  # Of these kinds, `get` is granted on the built-in ones, and in each API group that an entry or the policy
  # names. It makes lookups quicker, so add an entry for the group of any other owner that annotations name.
  owners:
    - apiGroups: ["*"]
      resources: ["*"]

certificates:
  # self, certManager, openshift or secret. Each is reloaded without a restart.
  source: self
  # For self and certManager. Each is renewed with a third of its life left.
  lifetime: 2160h
  caLifetime: 43800h
  # For certManager: an issuer that fills in ca.crt. If empty, the chart makes a private CA.
  issuerRef: {}
  # For secret: your Secret with tls.crt and tls.key, and the PEM of the CA that signed them.
  secretName: ""
  caBundle: ""

# PEM. If set, reviews are answered only for callers with a client certificate from this CA.
clientCA: ""

log:
  format: json
  level: info

# How long a stopping replica keeps answering, while the Service's endpoints catch up.
drainSeconds: 5

replicas: 2
resources:
  requests: {cpu: 100m, memory: 64Mi}
  limits: {memory: 384Mi}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}
podLabels: {}

# Change these if the control plane can reach only certain ports (private GKE), or cannot reach Pod addresses
# (EKS with another CNI).
ports:
  webhook: 9443
  admin: 8080
hostNetwork: false

# Gives the server its own priority level in the API server. Otherwise its lookups could queue behind the very
# writes that are waiting for its answer.
flowControl:
  enabled: true
  concurrencyShares: 20

networkPolicy:
  enabled: false
  # Lists of NetworkPolicy peers. An empty list leaves that port open to everyone.
  webhookFrom: []
  metricsFrom: []

monitoring:
  # These two need the Prometheus Operator. `labels` are the ones that your Prometheus selects.
  serviceMonitor: {enabled: false, labels: {}}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}

# Runs `ownerguard repair` over all namespaces, under an account of its own. In warn mode it only prints its plan.
repair:
  enabled: false
  schedule: "17 * * * *"
  # If false, it also acts on our annotations, and on those of reflector and replicator, whoever wrote them.
  rulesOnly: true
  # What it looks at and may change. OpenShift also requires `delete` of whoever changes an ownerReference.
  writes:
    - apiGroups: [""]
      resources: [secrets, configmaps]
      verbs: [patch]
