{{- $policy := .Values.policy }}
{{- $controlled := list }}
{{- range $policy.controllers }}
  {{- $controlled = append $controlled (.match | default dict) }}
{{- end }}
{{- /* The policy's own `actions` are like an exception that matches everything. */}}
{{- $stripped := list }}
{{- range append ($policy.exceptions | default list) $policy }}
  {{- if has "strip" (values (.actions | default dict)) }}
    {{- $stripped = append $stripped (.match | default dict) }}
  {{- end }}
{{- end }}
{{- $annotated := dict "resources" (list "secrets" "configmaps") -}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "ownerguard.registration.metadata" . | nindent 2 }}
webhooks:
  - name: mutate.ownerguard.dev
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    {{- include "ownerguard.registration.entry" (dict "root" . "path" "/mutate") | nindent 4 }}
    rules:
      {{- include "ownerguard.rules.match" (concat (list $annotated) $controlled $stripped) | trim | nindent 6 }}
      {{- if $stripped }}
      {{- include "ownerguard.rules.subresources" . | nindent 6 }}
      {{- end }}
    matchConditions:
      - name: annotated-or-in-the-policy
        expression: |-
          ({{ include "ownerguard.cel.match" $annotated }} &&
            ["ownerguard.dev/controller", "ownerguard.dev/copied-from", "ownerguard.dev/filled"].exists(key,
              key in object.metadata.?annotations.orValue({}))
          {{- range $controlled }} ||
          {{- include "ownerguard.cel.match" . | nindent 10 }}
          {{- end }}
          {{- range $stripped }} ||
          {{- include "ownerguard.cel.match" . | nindent 10 }} &&
          {{- include "ownerguard.cel.changesReferences" . | nindent 12 }}
          {{- end }}) &&
          {{- include "ownerguard.cel.notExempt" . | nindent 10 }}
