{{- define "ownerguard.serverRules" -}}
# To index owners, and to read one by name where `get` is not granted.
{{- range .Values.rbac.owners }}
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  verbs: [list, watch]
{{- end }}
# To read one owner quickly. `get` on everything would include nodes/proxy and pods/exec.
{{- include "ownerguard.rules.get" . }}
# To learn whether the admission plugin OwnerReferencesPermissionEnforcement is on.
- nonResourceURLs: [/metrics]
  verbs: [get]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- if eq .Values.certificates.source "self" }}
# To keep caBundle current.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
  resourceNames: [{{ quote .Release.Name }}]
  verbs: [get, patch]
{{- end }}
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "ownerguard.metadata" (dict "root" .) | nindent 2 }}
---
{{ include "ownerguard.grant" (dict "root" . "kind" "ClusterRole" "rules" (include "ownerguard.serverRules" .)) }}
