{{/*
The RBAC rules for reading one owner by name. `get` is much quicker than a list by name, but on `*` it includes
every subresource. So it is granted group by group, and only on what `rbac.owners` allows to be listed.
*/}}

{{/* Takes the policy. Gives the API groups of its owners and of its resources, as a JSON list. */}}
{{- define "ownerguard.policyGroups" -}}
{{- $names := .annotatedResources | default list }}
{{- range .controllers | default list }}
  {{- $names = concat $names (dig "match" "resources" list .) }}
  {{- $names = append $names (.owner | default .promote | default "" | splitList "/" | first) }}
{{- end }}
{{- $groups := list }}
{{- range $names }}
  {{- $group := (splitn "." 2 (lower .))._1 | default "" }}
  {{- /* A glob names no group. A group with no dot is built in, and those need not be named. */}}
  {{- if regexMatch `^[a-z0-9-]+(\.[a-z0-9-]+)+$` $group }}
    {{- $groups = append $groups $group }}
  {{- end }}
{{- end }}
{{- toJson $groups }}
{{- end }}

{{- define "ownerguard.rules.get" -}}
{{- $known := .Files.Get "files/api-groups.yaml" | fromYaml }}
{{- $withoutWildcard := merge (dict) $known.builtIn $known.aggregated }}
{{- $everyGroup := concat (keys $known.builtIn) (include "ownerguard.policyGroups" .Values.policy | fromJsonArray) }}
{{- $granted := dict }}
{{- range $entry := .Values.rbac.owners }}
  {{- range $group := without (concat .apiGroups (has "*" .apiGroups | ternary $everyGroup list)) "*" }}
    {{- $resources := get $granted $group | default list }}
    {{- $isLimited := hasKey $withoutWildcard $group }}
    {{- range $entry.resources }}
      {{- if eq . "*" }}
        {{- $resources = concat $resources ($isLimited | ternary (get $withoutWildcard $group) (list "*")) }}
      {{- else if contains "/" . }}
        {{- /* A subresource is never an owner. */}}
      {{- else if or (has $group $entry.apiGroups) (not $isLimited) (has . (get $withoutWildcard $group | default list)) }}
        {{- $resources = append $resources . }}
      {{- end }}
    {{- end }}
    {{- $_ := set $granted $group $resources }}
  {{- end }}
{{- end }}
{{- range $group, $resources := $granted }}
{{- if $resources }}
- apiGroups: [{{ toJson $group }}]
  resources: {{ $resources | uniq | sortAlpha | toJson }}
  verbs: [get]
{{- end }}
{{- end }}
{{- end }}
