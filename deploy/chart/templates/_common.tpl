{{- define "ownerguard.selector" -}}
app.kubernetes.io/name: ownerguard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Leaves out the repair job's Pods, which must not receive reviews. */}}
{{- define "ownerguard.serverSelector" -}}
{{ include "ownerguard.selector" . }}
app.kubernetes.io/component: webhook
{{- end }}

{{/* The metadata of an object named after the release. Takes root, and optionally suffix, labels, clusterScoped. */}}
{{- define "ownerguard.metadata" -}}
name: {{ print .root.Release.Name (.suffix | default "") | quote }}
{{- if not .clusterScoped }}
namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
labels:
  {{- include "ownerguard.selector" .root | fromYaml | merge (dict) (.labels | default dict) | toYaml | nindent 2 }}
{{- end }}

{{/* A Role or ClusterRole, bound to the release's account. Takes root, kind, rules, and optionally suffix. */}}
{{- define "ownerguard.grant" -}}
{{- $name := print .root.Release.Name (.suffix | default "") | quote }}
{{- $metadata := include "ownerguard.metadata" (merge (dict "clusterScoped" (eq .kind "ClusterRole")) .) -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata:
  {{- $metadata | nindent 2 }}
rules:
  {{- .rules | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata:
  {{- $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ .kind }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .root.Release.Namespace | quote }}}
{{- end }}

{{- define "ownerguard.excludedNamespaces" -}}
{{ concat (list "kube-system" "kube-node-lease") .Values.excludedNamespaces (list .Release.Namespace) | uniq | toJson }}
{{- end }}

{{- define "ownerguard.dnsName" -}}
{{ .Release.Name }}.{{ .Release.Namespace }}.svc
{{- end }}

{{/* What the server's Pods and the repair job's have in common. No uid is set: OpenShift assigns its own. */}}
{{- define "ownerguard.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick .Values "nodeSelector" "tolerations" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "ownerguard.container" -}}
{{- with .Values.image -}}
image: "{{ required "set image.repository: no image is published" .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
resources:
  {{- toYaml .Values.resources | nindent 2 }}
{{- end }}
