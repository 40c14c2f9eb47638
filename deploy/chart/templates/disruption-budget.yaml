apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "ownerguard.metadata" (dict "root" .) | nindent 2 }}
spec:
  maxUnavailable: 1
  # A replica that cannot start must not hold up a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "ownerguard.serverSelector" . | nindent 6 }}
