apiVersion: v1
kind: Service
metadata:
  {{- include "ownerguard.metadata" (dict "root" .) | nindent 2 }}
  {{- if eq .Values.certificates.source "openshift" }}
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: {{ .Release.Name }}-tls
  {{- end }}
spec:
  selector:
    {{- include "ownerguard.serverSelector" . | nindent 4 }}
  ports:
    - {name: webhook, port: 9443, targetPort: webhook}
    - {name: admin, port: 8080, targetPort: admin}
