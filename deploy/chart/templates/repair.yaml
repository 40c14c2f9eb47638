{{- define "ownerguard.repairRules" -}}
- apiGroups: ["*"]
  resources: ["*"]
  verbs: [list]
{{- include "ownerguard.rules.get" . }}
{{ toYaml .Values.repair.writes }}
{{- end }}

{{/* The job looks only at what it may patch. */}}
{{- define "ownerguard.repairResources" -}}
{{- $names := list }}
{{- range $rule := .Values.repair.writes }}
{{- range $group := $rule.apiGroups }}
{{- range $rule.resources }}
{{- $names = append $names (print . "." $group) }}
{{- end }}
{{- end }}
{{- end }}
{{- $names | uniq | join "," }}
{{- end }}

{{- if .Values.repair.enabled -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "suffix" "-repair") | nindent 2 }}
---
{{ include "ownerguard.grant" (dict "root" . "suffix" "-repair" "kind" "ClusterRole" "rules" (include "ownerguard.repairRules" .)) }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "suffix" "-repair") | nindent 2 }}
spec:
  schedule: {{ quote .Values.repair.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # The next scheduled run is the retry.
      backoffLimit: 0
      activeDeadlineSeconds: 3000
      template:
        metadata:
          labels:
            {{- include "ownerguard.selector" . | nindent 12 }}
            app.kubernetes.io/component: repair
        spec:
          serviceAccountName: {{ .Release.Name }}-repair
          restartPolicy: Never
          {{- include "ownerguard.pod" . | nindent 10 }}
          containers:
            - name: repair
              {{- include "ownerguard.container" . | nindent 14 }}
              args:
                - repair
                - --all-namespaces
                - --policy=/etc/ownerguard/config/policy.yaml
                - {{ print "--resources=" (include "ownerguard.repairResources" .) | quote }}
                - --ignore-not-found
                {{- if eq .Values.mode "enforce" }}
                - --apply
                {{- end }}
                {{- if .Values.repair.rulesOnly }}
                - --rules-only
                {{- end }}
              volumeMounts:
                - {name: config, mountPath: /etc/ownerguard/config, readOnly: true}
          volumes:
            - name: config
              configMap: {name: {{ quote .Release.Name }}}
{{- end }}
