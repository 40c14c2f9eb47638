{{- $certificates := .Values.certificates }}
{{- $selfMade := eq $certificates.source "self" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "ownerguard.metadata" (dict "root" .) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if and .Values.hostNetwork (gt (int .Values.replicas) 1) }}
    # An extra Pod would need a node on which the ports are free.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- include "ownerguard.serverSelector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "ownerguard.serverSelector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- $annotations := deepCopy .Values.podAnnotations }}
      {{- with .Values.clientCA }}
        {{- /* It is read once, so a new one has to restart the Pods. */}}
        {{- $_ := set $annotations "checksum/client-ca" (sha256sum .) }}
      {{- end }}
      {{- with $annotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ quote .Release.Name }}
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 25 }}
      {{- include "ownerguard.pod" . | nindent 6 }}
      {{- range $key, $value := pick .Values "affinity" "hostNetwork" "priorityClassName" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "ownerguard.serverSelector" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: ownerguard
          {{- include "ownerguard.container" . | nindent 10 }}
          args:
            - serve
            - --mode={{ .Values.mode }}
            - --policy=/etc/ownerguard/config/policy.yaml
            - --listen=:{{ .Values.ports.webhook }}
            - --admin-listen=:{{ .Values.ports.admin }}
            - --drain={{ .Values.drainSeconds }}s
            - --log-format={{ .Values.log.format }}
            - --log-level={{ .Values.log.level }}
            {{- if $selfMade }}
            - --cert-secret={{ .Release.Namespace }}/{{ .Release.Name }}-ca
            - --cert-dns-name={{ include "ownerguard.dnsName" . }}
            - --cert-lifetime={{ $certificates.lifetime }}
            - --ca-lifetime={{ $certificates.caLifetime }}
            - --webhook-configuration={{ .Release.Name }}
            {{- else }}
            - --cert-dir=/etc/ownerguard/tls
            {{- end }}
            {{- if .Values.clientCA }}
            - --client-ca=/etc/ownerguard/config/client-ca.crt
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}}
            - {name: admin, containerPort: {{ .Values.ports.admin }}}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
            failureThreshold: 6
          volumeMounts:
            - {name: config, mountPath: /etc/ownerguard/config, readOnly: true}
            {{- if not $selfMade }}
            - {name: tls, mountPath: /etc/ownerguard/tls, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ quote .Release.Name }}}
        {{- if not $selfMade }}
        - name: tls
          secret:
            secretName: {{ eq $certificates.source "secret" | ternary $certificates.secretName (print .Release.Name "-tls") | quote }}
        {{- end }}
