apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "ownerguard.metadata" (dict "root" .) | nindent 2 }}
data:
  policy.yaml: |
    {{- toYaml .Values.policy | nindent 4 }}
  {{- with .Values.clientCA }}
  client-ca.crt: {{ quote . }}
  {{- end }}
