{{- /*
Checks that the schema cannot express. The server would not start with these values, and the `data` entry would
then refuse writes, because it fails closed.
*/ -}}

{{- define "ownerguard.seconds" -}}
{{ mul (regexFind "[0-9]+" .) (get (dict "s" 1 "m" 60 "h" 3600) (regexFind "[smh]" .)) }}
{{- end }}

{{- with .Values.certificates }}
{{- $lifetime := include "ownerguard.seconds" .lifetime | int64 }}
{{- $caLifetime := include "ownerguard.seconds" .caLifetime | int64 }}
{{- if and (eq .source "self") (or (lt $lifetime 10) (lt $caLifetime (mul 3 $lifetime))) }}
{{- fail "certificates.lifetime must be at least 10s, and caLifetime at least three times as long" }}
{{- end }}
{{- end }}

{{- if eq (int .Values.ports.webhook) (int .Values.ports.admin) }}
{{- fail "ports.webhook and ports.admin must differ" }}
{{- end }}
