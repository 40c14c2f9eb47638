{{- if .Values.flowControl.enabled -}}
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "clusterScoped" true) | nindent 2 }}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: {{ .Values.flowControl.concurrencyShares }}
    limitResponse:
      type: Queue
      queuing: {queues: 1, handSize: 1, queueLengthLimit: 200}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "clusterScoped" true) | nindent 2 }}
spec:
  # Ahead of the built-in schema for service accounts, which is at 9000.
  matchingPrecedence: 1000
  priorityLevelConfiguration: {name: {{ quote .Release.Name }}}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {name: {{ quote .Release.Name }}, namespace: {{ quote .Release.Namespace }}}
      resourceRules:
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}
      nonResourceRules:
        - {verbs: ["*"], nonResourceURLs: ["*"]}
{{- end }}
