{{/*
Translates a policy's `match` into admission rules and CEL. The result may let through more writes than the
policy matches, never fewer. Text from the policy enters CEL only through %+q, whose escapes CEL shares.
*/}}

{{/* Takes (list SUBJECT GLOBS). True if the CEL string SUBJECT matches one of the globs. */}}
{{- define "ownerguard.cel.matchesAny" -}}
{{- $subject := first . }}
{{- $globs := last . }}
{{- $parts := list }}
{{- if contains "*" (join "" $globs) }}
  {{- range $globs }}
    {{- $parts = append $parts (regexQuoteMeta . | replace "\\*" ".*") }}
  {{- end }}
  {{- printf "%s.matches(%+q)" $subject (printf "(?s)^(?:%s)$" (join "|" $parts)) }}
{{- else }}
  {{- range $globs }}
    {{- $parts = append $parts (printf "%+q" .) }}
  {{- end }}
  {{- printf "%s in [%s]" $subject (join ", " $parts) }}
{{- end }}
{{- end }}

{{/* Takes a `match`. */}}
{{- define "ownerguard.cel.match" -}}
{{- $terms := list }}
{{- with .resources }}
  {{- $terms = append $terms (include "ownerguard.cel.matchesAny" (list (include "ownerguard.cel.resource" .) .)) }}
{{- end }}
{{- with .namespaces }}
  {{- $terms = append $terms (include "ownerguard.cel.matchesAny" (list `object.metadata.?namespace.orValue("")` .)) }}
{{- end }}
{{- with .names }}
  {{- $terms = append $terms (include "ownerguard.cel.matchesAny" (list `object.metadata.?name.orValue("")` .)) }}
{{- end }}
{{- range $field, $globs := pick . "labels" "annotations" }}
  {{- range $key, $glob := $globs }}
    {{- $terms = append $terms (printf "%+q in object.metadata.?%s.orValue({})" $key $field) }}
    {{- /* An annotation can be 256 KiB, and a regular expression over that can exceed CEL's cost limit. */}}
    {{- if or (eq $field "labels") (not (contains "*" $glob)) }}
      {{- $value := printf "object.metadata.%s[%+q]" $field $key }}
      {{- $terms = append $terms (include "ownerguard.cel.matchesAny" (list $value (list $glob))) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- with .users }}
  {{- $terms = append $terms (include "ownerguard.cel.matchesAny" (list "request.userInfo.username" .)) }}
{{- end }}
{{- with .groups }}
  {{- $test := include "ownerguard.cel.matchesAny" (list "group" .) }}
  {{- $terms = append $terms (printf "request.userInfo.?groups.orValue([]).exists(group, %s)" $test) }}
{{- end }}
{{- join " &&\n  " $terms | default "true" }}
{{- end }}

{{/* Takes a list of `match`es. A rule has no partial wildcard, and a glob's `*` can span the dot. */}}
{{- define "ownerguard.rules.match" -}}
{{- $groups := dict }}
{{- range . }}
  {{- range .resources | default (list "*") }}
    {{- $parts := splitn "." 2 . }}
    {{- $resource := $parts._0 }}
    {{- $group := $parts._1 | default "" }}
    {{- if contains "*" . }}{{ $group = "*" }}{{ end }}
    {{- if contains "*" $resource }}{{ $resource = "*" }}{{ end }}
    {{- $_ := set $groups $group (append (get $groups $group | default list) $resource) }}
  {{- end }}
{{- end }}
{{- range $group, $resources := $groups }}
- operations: [CREATE, UPDATE]
  apiGroups: [{{ printf "%+q" $group }}]
  apiVersions: ["*"]
  resources: {{ has "*" $resources | ternary (list "*") ($resources | uniq | sortAlpha) | toJson }}
{{- end }}
{{- end }}
