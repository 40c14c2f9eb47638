{{- $entry := include "ownerguard.registration.entry" (dict "root" . "path" "/validate") -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "ownerguard.registration.metadata" . | nindent 2 }}
webhooks:
  # A wrong owner on these kinds destroys data, so a new reference is not stored unchecked.
  - name: data.ownerguard.dev
    failurePolicy: {{ eq .Values.mode "enforce" | ternary "Fail" "Ignore" }}
    {{- $entry | nindent 4 }}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: ["*"]
        resources: [secrets, persistentvolumeclaims/*, persistentvolumes/*, namespaces/*]
      - operations: [CREATE, UPDATE]
        apiGroups: [apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [customresourcedefinitions/*]
    matchConditions:
      - name: adds-a-reference
        expression: |-
          {{- include "ownerguard.cel.addsReference" . | nindent 10 }} &&
          {{- include "ownerguard.cel.notExempt" . | nindent 10 }}

  # What the workload controllers create always has an owner, so a condition would only slow each Pod down.
  # An admission rule cannot exclude Pods from "*", so these entries select the labels that those controllers add.
  {{- $unlabelled := list }}
  {{- range $name, $label := dict "deployments" "pod-template-hash" "jobs" "batch.kubernetes.io/job-name" "revisions" "controller-revision-hash" }}
  - name: {{ $name }}.ownerguard.dev
    failurePolicy: Ignore
    {{- $entry | nindent 4 }}
    rules:
      - {operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
    objectSelector:
      matchExpressions:
        {{- range $unlabelled }}
        - {key: {{ . }}, operator: DoesNotExist}
        {{- end }}
        - {key: {{ $label }}, operator: Exists}
  {{- $unlabelled = append $unlabelled $label }}
  {{- end }}

  # Anything else that is created with a reference.
  - name: create.ownerguard.dev
    failurePolicy: Ignore
    {{- $entry | nindent 4 }}
    rules:
      - {operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
    objectSelector:
      matchExpressions:
        {{- range $unlabelled }}
        - {key: {{ . }}, operator: DoesNotExist}
        {{- end }}
    matchConditions:
      - name: has-a-reference
        expression: |-
          has(object.metadata.ownerReferences) &&
          {{- include "ownerguard.cel.notExempt" . | nindent 10 }} &&
          !({{ include "ownerguard.cel.holdsData" . | indent 10 | trim }})

  # Every other change of references, and updates to objects that several owners might fight over.
  - name: update.ownerguard.dev
    failurePolicy: Ignore
    {{- $entry | nindent 4 }}
    rules:
      - {operations: [UPDATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
      {{- include "ownerguard.rules.subresources" . | nindent 6 }}
    matchConditions:
      - name: changes-or-shares-ownership
        expression: |-
          ({{ include "ownerguard.cel.changesReferences" . | indent 10 | trim }} ||
            !has(request.subResource) && size(object.metadata.?ownerReferences.orValue([])) > 1) &&
          {{- include "ownerguard.cel.notExempt" . | nindent 10 }} &&
          !({{ include "ownerguard.cel.holdsData" . | indent 10 | trim }} &&
            {{- include "ownerguard.cel.addsReference" . | nindent 12 }})
