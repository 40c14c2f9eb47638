{{/* What the two webhook configurations have in common. */}}

{{- define "ownerguard.registration.metadata" -}}
{{ include "ownerguard.metadata" (dict "root" . "clusterScoped" true) }}
{{- if eq .Values.certificates.source "certManager" }}
annotations:
  cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ .Release.Name }}
{{- else if eq .Values.certificates.source "openshift" }}
annotations:
  service.beta.openshift.io/inject-cabundle: "true"
{{- end }}
{{- end }}

{{/* Takes root and path. caBundle is left out wherever it is injected, so that no upgrade or sync resets it. */}}
{{- define "ownerguard.registration.entry" -}}
admissionReviewVersions: [v1]
sideEffects: NoneOnDryRun
timeoutSeconds: 3
{{- with .root }}
clientConfig:
  service: {namespace: {{ quote .Release.Namespace }}, name: {{ quote .Release.Name }}, port: 9443, path: {{ $.path }}}
  {{- if eq .Values.certificates.source "secret" }}
  caBundle: {{ b64enc .Values.certificates.caBundle }}
  {{- end }}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: {{ include "ownerguard.excludedNamespaces" . }}
    - key: openshift.io/run-level
      operator: NotIn
      values: ["0", "1"]
{{- end }}
{{- end }}

{{/*
The subresources through which ownerReferences can change. They are listed because a wildcard would take in
pods/status and nodes/status, the busiest writes of a cluster, and a rule cannot exclude.
*/}}
{{- define "ownerguard.rules.subresources" -}}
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
{{- end }}
