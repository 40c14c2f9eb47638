{{- define "ownerguard.serverRules" -}}
# Owners are read by `list`, because `get` on everything would include nodes/proxy.
{{- range .Values.rbac.owners }}
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  verbs: [list, watch]
{{- end }}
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
