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

{{/* As matchesAny, for a field that the object may lack. No glob matches a missing field, not even `*`. */}}
{{- define "ownerguard.cel.isSetAndMatchesAny" -}}
{{- $matchesAll := false }}
{{- range last . }}
  {{- if not (trimAll "*" .) }}{{ $matchesAll = true }}{{ end }}
{{- end }}
{{- if $matchesAll }}{{ first . }} != ""{{ else }}{{ include "ownerguard.cel.matchesAny" . }}{{ end }}
{{- end }}

{{/* Takes (list FIELD KEY GLOB), where FIELD is "labels" or "annotations". */}}
{{- define "ownerguard.cel.hasEntry" -}}
{{- $field := index . 0 }}
{{- $key := index . 1 }}
{{- $glob := index . 2 }}
{{- $value := printf "meta.%s[%+q]" $field $key }}
{{- $test := include "ownerguard.cel.matchesAny" (list $value (list $glob)) }}
{{- if and (eq $field "annotations") (contains "*" $glob) }}
  {{- /* An annotation can be 256 KiB, and a regular expression over that can exceed CEL's cost limit. */}}
  {{- $test = printf "(size(%s) > 512 || %s)" $value $test }}
{{- end }}
{{- if and (eq $field "annotations") (eq $key "kubectl.kubernetes.io/last-applied-configuration") }}
  {{- /* The server never reads this annotation, because it can hold Secret data. */}}
  {{- "false" }}
{{- else }}
  {{- printf "%+q in meta.?%s.orValue({})" $key $field }}
  {{- if ne $glob "*" }} && {{ $test }}{{ end }}
{{- end }}
{{- end }}

{{/* Takes a `match`. The result reads the variables that anyMatch binds. */}}
{{- define "ownerguard.cel.match" -}}
{{- $terms := list }}
{{- with .resources }}
  {{- $terms = append $terms (include "ownerguard.cel.matchesAny" (list "resource" .)) }}
{{- end }}
{{- with .namespaces }}
  {{- $terms = append $terms (include "ownerguard.cel.isSetAndMatchesAny" (list `meta.?namespace.orValue("")` .)) }}
{{- end }}
{{- with .names }}
  {{- $terms = append $terms (include "ownerguard.cel.isSetAndMatchesAny" (list "name" .)) }}
{{- end }}
{{- range $field, $globs := pick . "labels" "annotations" }}
  {{- range $key, $glob := $globs }}
    {{- $terms = append $terms (include "ownerguard.cel.hasEntry" (list $field $key $glob)) }}
  {{- end }}
{{- end }}
{{- with .users }}
  {{- $terms = append $terms (include "ownerguard.cel.isSetAndMatchesAny" (list "request.userInfo.username" .)) }}
{{- end }}
{{- with .groups }}
  {{- $test := include "ownerguard.cel.matchesAny" (list "group" .) }}
  {{- $terms = append $terms (printf "request.userInfo.?groups.orValue([]).exists(group, %s)" $test) }}
{{- end }}
{{- join " && " $terms | default "true" }}
{{- end }}

{{/*
Takes (list METADATA MATCHES), where METADATA is a CEL list of objects' metadata. True if any of the matches holds
for any of them. CEL has no variables here, so `[value].exists(name, ...)` stands in for one. That keeps the
expression short, which matters because the API server accepts at most 100,000 characters. If the matches would
take more than 40,000, the result is `true`, and the server is left to do the matching.
*/}}
{{- define "ownerguard.cel.anyMatch" -}}
{{- $tests := list }}
{{- range last . }}
  {{- $tests = append $tests (include "ownerguard.cel.match" .) }}
{{- end }}
{{- $any := uniq $tests | join " ||\n  " }}
{{- if gt (len $any) 40000 -}}
true
{{- else -}}
[{{ include "ownerguard.cel.resource" . }}].exists(resource,
[{{ include "ownerguard.cel.name" . }}].exists(name,
{{ first . }}.exists(meta,
  {{ $any }})))
{{- end }}
{{- end }}

{{/*
Takes a list of `match`es.
An admission rule has no partial wildcard, and a glob's `*` can span the dot between resource and group. So a
resource with a glob is registered in every group.
*/}}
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
