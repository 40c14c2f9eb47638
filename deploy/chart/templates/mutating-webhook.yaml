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
{{- $annotated := dig "annotatedResources" (list "secrets" "configmaps") $policy }}
{{- $registered := concat $controlled $stripped }}
{{- if $annotated }}
  {{- $registered = append $registered (dict "resources" $annotated) }}
{{- end }}
{{- $newAndOld := printf "(%s ?\n  [object.metadata, oldObject.metadata] : [object.metadata])" (include "ownerguard.cel.updatesDependent" .) -}}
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
      {{- include "ownerguard.rules.match" $registered | trim | default "[]" | nindent 6 }}
      {{- if $stripped }}
      {{- include "ownerguard.rules.subresources" . | nindent 6 }}
      {{- end }}
    # A write to a subresource, such as a status update, is never filled. It is sent only for `strip`.
    matchConditions:
      - name: annotated-or-in-the-policy
        expression: |-
          (!has(request.subResource) && (
            {{- include "ownerguard.cel.hasRecord" . | nindent 12 }}
            {{- with $annotated }} ||
            {{- include "ownerguard.cel.matchesAny" (list (include "ownerguard.cel.resource" .) .) | nindent 12 }} &&
            {{- include "ownerguard.cel.hasOurAnnotation" . | nindent 12 }}
            {{- end }}
            {{- with $controlled }} ||
            {{- include "ownerguard.cel.anyMatch" (list $newAndOld .) | nindent 12 }}
            {{- end }})
          {{- with $stripped }} ||
          {{- include "ownerguard.cel.changesReferences" . | nindent 12 }} &&
          {{- include "ownerguard.cel.anyMatch" (list "[object.metadata]" .) | nindent 12 }}
          {{- end }}) &&
          {{- include "ownerguard.cel.notExempt" . | nindent 10 }}
