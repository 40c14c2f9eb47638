# Generated from deploy/chart by deploy/render. Change the chart, not this file.
apiVersion: v1
kind: Namespace
metadata:
  name: ownerguard
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: "ownerguard"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
spec:
  maxUnavailable: 1
  # A replica that cannot start must not hold up a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ownerguard
      app.kubernetes.io/instance: "ownerguard"
      app.kubernetes.io/component: webhook
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "ownerguard"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
---
# The server fills this in. It has no `data` here, so an upgrade keeps the keys and an uninstall removes them.
apiVersion: v1
kind: Secret
metadata:
  name: "ownerguard-ca"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
type: Opaque
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "ownerguard"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
data:
  policy.yaml: |
    {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
rules:
  # To index owners, and to read one by name where `get` is not granted.
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch]
  # To read one owner quickly. `get` on everything would include nodes/proxy and pods/exec.
  - apiGroups: [""]
    resources: ["configmaps","endpoints","events","limitranges","namespaces","nodes","persistentvolumeclaims","persistentvolumes","pods","podtemplates","replicationcontrollers","resourcequotas","secrets","serviceaccounts","services"]
    verbs: [get]
  - apiGroups: ["admissionregistration.k8s.io"]
    resources: ["mutatingwebhookconfigurations","validatingadmissionpolicies","validatingadmissionpolicybindings","validatingwebhookconfigurations"]
    verbs: [get]
  - apiGroups: ["apiextensions.k8s.io"]
    resources: ["customresourcedefinitions"]
    verbs: [get]
  - apiGroups: ["apiregistration.k8s.io"]
    resources: ["apiservices"]
    verbs: [get]
  - apiGroups: ["apps"]
    resources: ["controllerrevisions","daemonsets","deployments","replicasets","statefulsets"]
    verbs: [get]
  - apiGroups: ["autoscaling"]
    resources: ["horizontalpodautoscalers"]
    verbs: [get]
  - apiGroups: ["batch"]
    resources: ["cronjobs","jobs"]
    verbs: [get]
  - apiGroups: ["certificates.k8s.io"]
    resources: ["certificatesigningrequests"]
    verbs: [get]
  - apiGroups: ["coordination.k8s.io"]
    resources: ["leases"]
    verbs: [get]
  - apiGroups: ["discovery.k8s.io"]
    resources: ["endpointslices"]
    verbs: [get]
  - apiGroups: ["events.k8s.io"]
    resources: ["events"]
    verbs: [get]
  - apiGroups: ["flowcontrol.apiserver.k8s.io"]
    resources: ["flowschemas","prioritylevelconfigurations"]
    verbs: [get]
  - apiGroups: ["networking.k8s.io"]
    resources: ["ingressclasses","ingresses","ipaddresses","networkpolicies","servicecidrs"]
    verbs: [get]
  - apiGroups: ["node.k8s.io"]
    resources: ["runtimeclasses"]
    verbs: [get]
  - apiGroups: ["policy"]
    resources: ["poddisruptionbudgets"]
    verbs: [get]
  - apiGroups: ["rbac.authorization.k8s.io"]
    resources: ["clusterrolebindings","clusterroles","rolebindings","roles"]
    verbs: [get]
  - apiGroups: ["resource.k8s.io"]
    resources: ["deviceclasses","resourceclaims","resourceclaimtemplates","resourceslices"]
    verbs: [get]
  - apiGroups: ["scheduling.k8s.io"]
    resources: ["priorityclasses"]
    verbs: [get]
  - apiGroups: ["storage.k8s.io"]
    resources: ["csidrivers","csinodes","csistoragecapacities","storageclasses","volumeattachments","volumeattributesclasses"]
    verbs: [get]
  # To learn whether the admission plugin OwnerReferencesPermissionEnforcement is on.
  - nonResourceURLs: [/metrics]
    verbs: [get]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # To keep caBundle current.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    resourceNames: ["ownerguard"]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "ownerguard"}
subjects:
  - {kind: ServiceAccount, name: "ownerguard", namespace: "ownerguard"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "ownerguard"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [ownerguard-ca]
    verbs: [get, update]
  # To replace the Secret if it is deleted. RBAC cannot limit `create` to one name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "ownerguard"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "ownerguard"}
subjects:
  - {kind: ServiceAccount, name: "ownerguard", namespace: "ownerguard"}
---
apiVersion: v1
kind: Service
metadata:
  name: "ownerguard"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
spec:
  selector:
    app.kubernetes.io/name: ownerguard
    app.kubernetes.io/instance: "ownerguard"
    app.kubernetes.io/component: webhook
  ports:
    - {name: webhook, port: 9443, targetPort: webhook}
    - {name: admin, port: 8080, targetPort: admin}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "ownerguard"
  namespace: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: ownerguard
      app.kubernetes.io/instance: "ownerguard"
      app.kubernetes.io/component: webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/component: webhook
        app.kubernetes.io/instance: ownerguard
        app.kubernetes.io/name: ownerguard
    spec:
      serviceAccountName: "ownerguard"
      terminationGracePeriodSeconds: 30
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ownerguard
              app.kubernetes.io/instance: "ownerguard"
              app.kubernetes.io/component: webhook
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ownerguard
              app.kubernetes.io/instance: "ownerguard"
              app.kubernetes.io/component: webhook
      containers:
        - name: ownerguard
          image: "localhost/ownerguard:0.2.0"
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            limits:
              memory: 384Mi
            requests:
              cpu: 100m
              memory: 64Mi
          args:
            - serve
            - --mode=enforce
            - --policy=/etc/ownerguard/config/policy.yaml
            - --listen=:9443
            - --admin-listen=:8080
            - --drain=5s
            - --log-format=json
            - --log-level=info
            - --cert-secret=ownerguard/ownerguard-ca
            - --cert-dns-name=ownerguard.ownerguard.svc
            - --cert-lifetime=2160h
            - --ca-lifetime=43800h
            - --webhook-configuration=ownerguard
          ports:
            - {name: webhook, containerPort: 9443}
            - {name: admin, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
            failureThreshold: 6
          volumeMounts:
            - {name: config, mountPath: /etc/ownerguard/config, readOnly: true}
      volumes:
        - name: config
          configMap: {name: "ownerguard"}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
spec:
  # Ahead of the built-in schema for service accounts, which is at 9000.
  matchingPrecedence: 1000
  priorityLevelConfiguration: {name: "ownerguard"}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {name: "ownerguard", namespace: "ownerguard"}
      resourceRules:
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}
      nonResourceRules:
        - {verbs: ["*"], nonResourceURLs: ["*"]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
webhooks:
  - name: mutate.ownerguard.dev
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "ownerguard", name: "ownerguard", port: 9443, path: /mutate}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","kube-node-lease","ownerguard"]
        - key: openshift.io/run-level
          operator: NotIn
          values: ["0", "1"]
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: ["*"]
        resources: ["configmaps","secrets"]
    # A write to a subresource, such as a status update, is never filled. It is sent only for `strip`.
    matchConditions:
      - name: annotated-or-in-the-policy
        expression: |-
          (!has(request.subResource) && (
            ("ownerguard.dev/filled" in object.metadata.?annotations.orValue({}) ||
              oldObject != null && "ownerguard.dev/filled" in oldObject.metadata.?annotations.orValue({})) ||
            (request.resource.resource + (request.resource.group == "" ? "" : "." + request.resource.group)) in ["secrets", "configmaps"] &&
            (has(object.metadata.annotations) &&
              (size(object.metadata.annotations) > 1000 ||
                object.metadata.annotations.exists(key, key.startsWith("ownerguard.dev/"))) ||
              oldObject != null && (has(object.metadata.ownerReferences) || has(oldObject.metadata.ownerReferences)) &&
              has(oldObject.metadata.annotations) &&
              (size(oldObject.metadata.annotations) > 1000 ||
                oldObject.metadata.annotations.exists(key, key.startsWith("ownerguard.dev/")))))) &&
          !(request.userInfo.username in
            ["system:serviceaccount:kube-system:generic-garbage-collector", "system:kube-controller-manager"]) &&
          !(request.resource.resource in ["leases", "events"] &&
            request.resource.group in ["", "coordination.k8s.io", "events.k8s.io"])
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 20
    limitResponse:
      type: Queue
      queuing: {queues: 1, handSize: 1, queueLengthLimit: 200}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: "ownerguard"
  labels:
    app.kubernetes.io/instance: ownerguard
    app.kubernetes.io/name: ownerguard
webhooks:
  # A wrong owner on these kinds destroys data, so a new reference is not stored unchecked.
  - name: data.ownerguard.dev
    failurePolicy: Fail
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "ownerguard", name: "ownerguard", port: 9443, path: /validate}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","kube-node-lease","ownerguard"]
        - key: openshift.io/run-level
          operator: NotIn
          values: ["0", "1"]
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: ["*"]
        resources: [secrets, persistentvolumeclaims/*, persistentvolumes/*, namespaces/*]
      - operations: [CREATE, UPDATE]
        apiGroups: [apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [customresourcedefinitions/*]
    matchConditions:
      - name: adds-a-reference
        expression: |-
          has(object.metadata.ownerReferences) &&
          (oldObject == null || !has(oldObject.metadata.ownerReferences) ||
            object.metadata.ownerReferences != oldObject.metadata.ownerReferences &&
            (size(object.metadata.ownerReferences) * size(oldObject.metadata.ownerReferences) > 10000 ||
              object.metadata.ownerReferences.exists(new, !oldObject.metadata.ownerReferences.exists(old,
                old.uid == new.uid && old.name == new.name && old.kind == new.kind && old.apiVersion == new.apiVersion)))) &&
          !(request.userInfo.username in
            ["system:serviceaccount:kube-system:generic-garbage-collector", "system:kube-controller-manager"]) &&
          !(request.resource.resource in ["leases", "events"] &&
            request.resource.group in ["", "coordination.k8s.io", "events.k8s.io"])

  # What the workload controllers create always has an owner, so a condition would only slow each Pod down.
  # An admission rule cannot exclude Pods from "*", so these entries select the labels that those controllers add.
  - name: deployments.ownerguard.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "ownerguard", name: "ownerguard", port: 9443, path: /validate}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","kube-node-lease","ownerguard"]
        - key: openshift.io/run-level
          operator: NotIn
          values: ["0", "1"]
    rules:
      - {operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
    objectSelector:
      matchExpressions:
        - {key: pod-template-hash, operator: Exists}
  - name: jobs.ownerguard.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "ownerguard", name: "ownerguard", port: 9443, path: /validate}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","kube-node-lease","ownerguard"]
        - key: openshift.io/run-level
          operator: NotIn
          values: ["0", "1"]
    rules:
      - {operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
    objectSelector:
      matchExpressions:
        - {key: pod-template-hash, operator: DoesNotExist}
        - {key: batch.kubernetes.io/job-name, operator: Exists}
  - name: revisions.ownerguard.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "ownerguard", name: "ownerguard", port: 9443, path: /validate}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","kube-node-lease","ownerguard"]
        - key: openshift.io/run-level
          operator: NotIn
          values: ["0", "1"]
    rules:
      - {operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
    objectSelector:
      matchExpressions:
        - {key: pod-template-hash, operator: DoesNotExist}
        - {key: batch.kubernetes.io/job-name, operator: DoesNotExist}
        - {key: controller-revision-hash, operator: Exists}

  # Anything else that is created with a reference.
  - name: create.ownerguard.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "ownerguard", name: "ownerguard", port: 9443, path: /validate}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","kube-node-lease","ownerguard"]
        - key: openshift.io/run-level
          operator: NotIn
          values: ["0", "1"]
    rules:
      - {operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
    objectSelector:
      matchExpressions:
        - {key: pod-template-hash, operator: DoesNotExist}
        - {key: batch.kubernetes.io/job-name, operator: DoesNotExist}
        - {key: controller-revision-hash, operator: DoesNotExist}
    matchConditions:
      - name: has-a-reference
        expression: |-
          has(object.metadata.ownerReferences) &&
          !(request.userInfo.username in
            ["system:serviceaccount:kube-system:generic-garbage-collector", "system:kube-controller-manager"]) &&
          !(request.resource.resource in ["leases", "events"] &&
            request.resource.group in ["", "coordination.k8s.io", "events.k8s.io"]) &&
          !((request.resource.resource + (request.resource.group == "" ? "" : "." + request.resource.group)) in
            ["secrets", "persistentvolumeclaims", "persistentvolumes", "namespaces",
              "customresourcedefinitions.apiextensions.k8s.io"])

  # Every other change of references, and updates to objects that several owners might fight over.
  - name: update.ownerguard.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "ownerguard", name: "ownerguard", port: 9443, path: /validate}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","kube-node-lease","ownerguard"]
        - key: openshift.io/run-level
          operator: NotIn
          values: ["0", "1"]
    rules:
      - {operations: [UPDATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
      - operations: [UPDATE]
        apiGroups: [""]
        apiVersions: ["*"]
        resources:
          - namespaces/finalize
          - namespaces/status
          - persistentvolumeclaims/status
          - persistentvolumes/status
          - replicationcontrollers/status
          - resourcequotas/status
          - services/status
      - operations: [UPDATE]
        apiGroups:
          - apiextensions.k8s.io
          - apiregistration.k8s.io
          - apps
          - autoscaling
          - batch
          - certificates.k8s.io
          - flowcontrol.apiserver.k8s.io
          - networking.k8s.io
          - policy
          - resource.k8s.io
          - storage.k8s.io
        apiVersions: ["*"]
        resources: ["*/status", "*/approval"]
    matchConditions:
      - name: changes-or-shares-ownership
        expression: |-
          ((oldObject == null ? has(object.metadata.ownerReferences) :
            object.metadata.?ownerReferences.orValue([]) != oldObject.metadata.?ownerReferences.orValue([])) ||
            !has(request.subResource) && size(object.metadata.?ownerReferences.orValue([])) > 1) &&
          !(request.userInfo.username in
            ["system:serviceaccount:kube-system:generic-garbage-collector", "system:kube-controller-manager"]) &&
          !(request.resource.resource in ["leases", "events"] &&
            request.resource.group in ["", "coordination.k8s.io", "events.k8s.io"]) &&
          !((request.resource.resource + (request.resource.group == "" ? "" : "." + request.resource.group)) in
            ["secrets", "persistentvolumeclaims", "persistentvolumes", "namespaces",
              "customresourcedefinitions.apiextensions.k8s.io"] &&
            has(object.metadata.ownerReferences) &&
            (oldObject == null || !has(oldObject.metadata.ownerReferences) ||
              object.metadata.ownerReferences != oldObject.metadata.ownerReferences &&
              (size(object.metadata.ownerReferences) * size(oldObject.metadata.ownerReferences) > 10000 ||
                object.metadata.ownerReferences.exists(new, !oldObject.metadata.ownerReferences.exists(old,
                  old.uid == new.uid && old.name == new.name && old.kind == new.kind && old.apiVersion == new.apiVersion)))))
