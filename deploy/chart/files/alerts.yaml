groups:
  - name: ownerguard
    rules:
      - alert: OwnerguardDown
        expr: absent(up{job="ownerguard"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of ownerguard is up.
          description: In enforce mode, writes that add an owner to a Secret or another data kind are refused.

      # The API server's own view, which also shows a stale caBundle or a blocked port.
      - alert: OwnerguardUnreachable
        expr: >-
          sum(rate(apiserver_admission_webhook_rejection_count{name=~".+[.]ownerguard[.]dev", error_type="calling_webhook_error"}[5m])
            or rate(apiserver_admission_webhook_fail_open_count{name=~".+[.]ownerguard[.]dev"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The API server's calls to ownerguard are failing.
          description: Check the Service's endpoints, caBundle, and any firewall between the control plane and the Pods.

      - alert: OwnerguardCannotJudge
        expr: >-
          sum(rate(ownerguard_reviews_total{result="unavailable"}[5m])) / sum(rate(ownerguard_reviews_total[5m])) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of reviews get no verdict, because owners cannot be looked up in time.
          description: Look for a failing aggregated API, or throttling by the API server.

      - alert: OwnerguardSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(ownerguard_review_duration_seconds_bucket[5m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of reviews take more than half a second.
          description: The API server gives up after 3 s. Slow reviews are nearly always waiting for a live lookup.

      - alert: OwnerguardWatchFailing
        expr: ownerguard_watches{state="failing"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} cannot watch a kind of owner."
          description: Its log names the kind. Check that its API is answering.

      - alert: OwnerguardReloadFailing
        expr: ownerguard_reload_failing == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} cannot load its new {{ $labels.subject }}."
          description: It is using the last good one, but may not start again. Its log says what is wrong.

      - alert: OwnerguardCertificateExpiring
        expr: ownerguard_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The certificate of {{ $labels.pod }} has less than a week left."
          description: Once it expires, the API server cannot call this replica.
