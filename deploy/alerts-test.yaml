# promtool test rules deploy/alerts-test.yaml
# Each case is healthy, or nearly unhealthy, for half an hour, and then breaks.
rule_files: [chart/files/alerts.yaml]
tests:
  - name: one replica is enough
    interval: 1m
    input_series:
      - {series: 'up{job="ownerguard", pod="a"}', values: 0x60}
      - {series: 'up{job="ownerguard", pod="b"}', values: 1x30 0x30}
    promql_expr_test:
      - {eval_time: 30m, expr: ALERTS, exp_samples: []}
      - eval_time: 40m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="OwnerguardDown"}', value: 1}]

  - name: failed calls count, but denials and other webhooks do not
    interval: 1m
    input_series:
      - {series: 'up{job="ownerguard"}', values: 1x60}
      - series: 'apiserver_admission_webhook_rejection_count{name="data.ownerguard.dev", error_type="no_error"}'
        values: 0+5x60
      - {series: 'apiserver_admission_webhook_fail_open_count{name="other.example.com"}', values: 0+5x60}
      - {series: 'apiserver_admission_webhook_fail_open_count{name="create.ownerguard.dev"}', values: 0x30 0+5x30}
    promql_expr_test:
      - {eval_time: 30m, expr: ALERTS, exp_samples: []}
      - eval_time: 55m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="OwnerguardUnreachable"}', value: 1}]

  - name: reviews without a verdict, and slow ones
    interval: 1m
    input_series:
      - {series: 'up{job="ownerguard"}', values: 1x60}
      - {series: 'ownerguard_reviews_total{result="allowed"}', values: 0+1000x60}
      - {series: 'ownerguard_reviews_total{result="unavailable"}', values: 0+1x30 30+100x30}
      - {series: 'ownerguard_review_duration_seconds_bucket{le="0.5"}', values: 0+995x30 29850+900x30}
      - {series: 'ownerguard_review_duration_seconds_bucket{le="2.5"}', values: 0+1000x60}
      - {series: 'ownerguard_review_duration_seconds_bucket{le="+Inf"}', values: 0+1000x60}
    promql_expr_test:
      - {eval_time: 30m, expr: ALERTS, exp_samples: []}
      - eval_time: 55m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="OwnerguardCannotJudge"}', value: 1}
          - {labels: '{alertname="OwnerguardSlow"}', value: 1}

  - name: a failing watch or reload, but not a passing one
    interval: 1m
    input_series:
      - {series: 'up{job="ownerguard"}', values: 1x60}
      - {series: 'ownerguard_watches{state="healthy"}', values: 3x60}
      - {series: 'ownerguard_watches{state="failing"}', values: 0x24 1x5 0 1x30}
      - {series: 'ownerguard_reload_failing{subject="policy"}', values: 0x24 1x5 0 1x30}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertstate="firing"}', exp_samples: []}
      - eval_time: 55m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="OwnerguardWatchFailing"}', value: 1}
          - {labels: '{alertname="OwnerguardReloadFailing"}', value: 1}

  - name: a certificate that expires in seven days and 35 minutes
    interval: 1m
    input_series:
      - {series: 'up{job="ownerguard"}', values: 1x60}
      - {series: ownerguard_certificate_expiry_timestamp_seconds, values: 606900x60}
    promql_expr_test:
      - {eval_time: 30m, expr: ALERTS, exp_samples: []}
      - eval_time: 55m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="OwnerguardCertificateExpiring"}', value: 1}]
