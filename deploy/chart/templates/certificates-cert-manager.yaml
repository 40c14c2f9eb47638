{{- $certificates := .Values.certificates }}
{{- if eq $certificates.source "certManager" -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "ownerguard.metadata" (dict "root" .) | nindent 2 }}
spec:
  secretName: {{ .Release.Name }}-tls
  dnsNames: [{{ include "ownerguard.dnsName" . }}]
  duration: {{ $certificates.lifetime }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef:
    {{- $certificates.issuerRef | default (dict "name" (print .Release.Name "-issuer")) | toYaml | nindent 4 }}
{{- if not $certificates.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "suffix" "-issuer") | nindent 2 }}
spec:
  ca: {secretName: {{ .Release.Name }}-issuer}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "suffix" "-issuer") | nindent 2 }}
spec:
  isCA: true
  commonName: ownerguard CA
  secretName: {{ .Release.Name }}-issuer
  duration: {{ $certificates.caLifetime }}
  # cert-manager does not overlap CAs. With the key kept, certificates signed before a renewal still verify.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: {{ .Release.Name }}-bootstrap}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "ownerguard.metadata" (dict "root" . "suffix" "-bootstrap") | nindent 2 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
