{{/* The fixed parts of the match conditions, in CEL. */}}

{{/* The garbage collector must never wait for us, and nor must a leader renewing its Lease. */}}
{{- define "ownerguard.cel.notExempt" -}}
!(request.userInfo.username in
  ["system:serviceaccount:kube-system:generic-garbage-collector", "system:kube-controller-manager"]) &&
!(request.resource.resource in ["leases", "events"] &&
  request.resource.group in ["", "coordination.k8s.io", "events.k8s.io"])
{{- end }}

{{- define "ownerguard.cel.changesReferences" -}}
(oldObject == null ? has(object.metadata.ownerReferences) :
  object.metadata.?ownerReferences.orValue([]) != oldObject.metadata.?ownerReferences.orValue([]))
{{- end }}

{{/*
Comparing two lists is quadratic, and a condition that runs over CEL's cost limit refuses the write under
`Fail`. So when a long list changes, the server is left to work out whether anything was added.
*/}}
{{- define "ownerguard.cel.addsReference" -}}
has(object.metadata.ownerReferences) &&
(oldObject == null || !has(oldObject.metadata.ownerReferences) ||
  object.metadata.ownerReferences != oldObject.metadata.ownerReferences &&
  (size(object.metadata.ownerReferences) * size(oldObject.metadata.ownerReferences) > 10000 ||
    object.metadata.ownerReferences.exists(new, !oldObject.metadata.ownerReferences.exists(old,
      old.uid == new.uid && old.name == new.name && old.kind == new.kind && old.apiVersion == new.apiVersion))))
{{- end }}

{{/* The resource as a policy spells it: `plural` in the core group, `plural.group` elsewhere. */}}
{{- define "ownerguard.cel.resource" -}}
(request.resource.resource + (request.resource.group == "" ? "" : "." + request.resource.group))
{{- end }}

{{/* Under generateName, the mutating hook is called before the object has a name. */}}
{{- define "ownerguard.cel.name" -}}
object.metadata.?name.orValue("") != "" ? object.metadata.name : object.metadata.?generateName.orValue("")
{{- end }}

{{/* The record marks a reference that we added. A PUT can drop the record and keep the reference. */}}
{{- define "ownerguard.cel.hasRecord" -}}
("ownerguard.dev/filled" in object.metadata.?annotations.orValue({}) ||
  oldObject != null && "ownerguard.dev/filled" in oldObject.metadata.?annotations.orValue({}))
{{- end }}

{{/* On such an update, what the old object declared matters too, because the write may withdraw it. */}}
{{- define "ownerguard.cel.updatesDependent" -}}
oldObject != null && (has(object.metadata.ownerReferences) || has(oldObject.metadata.ownerReferences))
{{- end }}

{{/*
Any key with our prefix counts, so that the server can warn of a misspelt one. Searching a very large map could
exceed CEL's cost limit, so such an object is sent without a search.
*/}}
{{- define "ownerguard.cel.hasOurAnnotation" -}}
(has(object.metadata.annotations) &&
  (size(object.metadata.annotations) > 1000 ||
    object.metadata.annotations.exists(key, key.startsWith("ownerguard.dev/"))) ||
  {{ include "ownerguard.cel.updatesDependent" . }} &&
  has(oldObject.metadata.annotations) &&
  (size(oldObject.metadata.annotations) > 1000 ||
    oldObject.metadata.annotations.exists(key, key.startsWith("ownerguard.dev/"))))
{{- end }}

{{/* The resources on which a wrong owner destroys data. The rules of the `data` entry name the same ones. */}}
{{- define "ownerguard.cel.holdsData" -}}
{{ include "ownerguard.cel.resource" . }} in
  ["secrets", "persistentvolumeclaims", "persistentvolumes", "namespaces",
    "customresourcedefinitions.apiextensions.k8s.io"]
{{- end }}
