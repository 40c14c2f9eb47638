{{- define "ownerguard.secretRules" -}}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ .Release.Name }}-ca]
  verbs: [get, update]
# To replace the Secret if it is deleted. RBAC cannot limit `create` to one name.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
{{- end }}

{{- if eq .Values.certificates.source "self" -}}
# The server fills this in. It has no `data` here, so an upgrade keeps the keys and an uninstall removes them.
apiVersion: v1
kind: Secret
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "suffix" "-ca") | nindent 2 }}
type: Opaque
---
{{ include "ownerguard.grant" (dict "root" . "kind" "Role" "rules" (include "ownerguard.secretRules" .)) }}
{{- end }}
