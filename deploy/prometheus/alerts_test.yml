# promtool test rules alerts_test.yml
# Each case asks for all firing alerts, so it also shows that no other fires.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: DEGRADED fires at once, and is one alert while replicas hover at the threshold
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x30 }
      - { series: 'clienterrors_health_status{job="j", instance="a", status="DEGRADED"}', values: 0 0 1 0 0 1 0x20 }
      - { series: 'clienterrors_health_status{job="j", instance="b", status="DEGRADED"}', values: 0 0 1 0 1 1 0x20 }
    promql_expr_test:
      - &none
        expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - { <<: *none, eval_time: 2m, exp_samples: [{ labels: '{alertname="ClientErrorsDegraded"}', value: 1 }] }
      - { <<: *none, eval_time: 4m, exp_samples: [{ labels: '{alertname="ClientErrorsDegraded"}', value: 1 }] }
      - { <<: *none, eval_time: 12m }

  - name: a short loss of the database passes, a lasting one fires
    interval: 15s
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x100 }
      - { series: 'clienterrors_health_status{job="j", instance="a", status="UNKNOWN"}', values: 0x8 1 1 0x28 1x60 }
    promql_expr_test:
      - { <<: *none, eval_time: 3m }
      - { <<: *none, eval_time: 4m }
      - { <<: *none, eval_time: 13m, exp_samples: [{ labels: '{alertname="ClientErrorsWritesFailing", instance="a"}', value: 1 }] }

  - name: one report in a hundred failing passes, one in ten fires
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x60 }
      - { series: 'clienterrors_reports_total{job="j", outcome="accepted"}', values: 0+100x60 }
      - { series: 'clienterrors_reports_total{job="j", outcome="failed"}', values: 0+1x20 30+11x40 }
    promql_expr_test:
      - { <<: *none, eval_time: 20m }
      - { <<: *none, eval_time: 40m, exp_samples: [{ labels: '{alertname="ClientErrorsReportsFailing"}', value: 1 }] }

  - name: one replica goes, then both
    interval: 1m
    input_series:
      - { series: 'up{job="j", instance="a"}', values: 1x4 0x60 }
      - { series: 'up{job="j", instance="b"}', values: 1x29 0x30 }
      - { series: 'up{job="other", instance="c"}', values: 0x60 }
      - { series: 'up{job="j", instance="another app"}', values: 0x60 }
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x4 stale }
      - { series: 'clienterrors_build_info{job="j", instance="b"}', values: 1x29 stale }
    promql_expr_test:
      - { <<: *none, eval_time: 10m }
      - { <<: *none, eval_time: 20m, exp_samples: [{ labels: '{alertname="ClientErrorsReplicaDown", instance="a"}', value: 1 }] }
      - { <<: *none, eval_time: 33m, exp_samples: [{ labels: '{alertname="ClientErrorsAbsent"}', value: 1 }] }

  - name: a sweep is stale after more than a day, and a new one ends the alert
    interval: 5m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x360 }
      - { series: 'clienterrors_last_sweep_timestamp_seconds{job="j", instance="a"}', values: 60x347 104400x12 }
    promql_expr_test:
      - { <<: *none, eval_time: 25h }
      - { <<: *none, eval_time: 28h, exp_samples: [{ labels: '{alertname="ClientErrorsSweepStale"}', value: 1 }] }
      - { <<: *none, eval_time: 29h5m }

  - name: a sweep in one namespace does not hide a stale one in another
    interval: 5m
    input_series:
      - { series: 'clienterrors_build_info{job="j", namespace="live", instance="a"}', values: 1x360 }
      - { series: 'clienterrors_last_sweep_timestamp_seconds{job="j", namespace="live", instance="a"}', values: 60x360 }
      - { series: 'clienterrors_last_sweep_timestamp_seconds{job="j", namespace="staging", instance="b"}', values: 0+300x360 }
    promql_expr_test:
      - { <<: *none, eval_time: 28h, exp_samples: [{ labels: '{alertname="ClientErrorsSweepStale"}', value: 1 }] }

  - name: a few refused sign-ins pass, so do many among more accepted reports, and a surge fires
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x100 }
      - { series: 'clienterrors_reports_total{job="j", outcome="accepted"}', values: 0x30 100+100x29 3000x40 }
      - { series: 'clienterrors_reports_total{job="j", outcome="unauthenticated"}', values: 0+1x30 40+10x70 }
    promql_expr_test:
      - { <<: *none, eval_time: 30m }
      - { <<: *none, eval_time: 60m }
      - { <<: *none, eval_time: 85m, exp_samples: [{ labels: '{alertname="ClientErrorsSignInsRefused"}', value: 1 }] }

  - name: Redis is away
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x30 }
      - { series: 'clienterrors_ratelimit_redis_up{job="j", instance="a", bucket="caller"}', values: 1x4 0x30 }
      - { series: 'clienterrors_ratelimit_redis_up{job="j", instance="a", bucket="anonymous"}', values: 1x4 0x30 }
    promql_expr_test:
      - { <<: *none, eval_time: 10m }
      - { <<: *none, eval_time: 16m, exp_samples: [{ labels: '{alertname="ClientErrorsRedisAway", instance="a"}', value: 1 }] }

  - name: a busy webhook passes, a stuck one fires
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x70 }
      - { series: 'clienterrors_webhook_oldest_pending_seconds{job="j", instance="a", route="webhook"}', values: 3x70 }
      - { series: 'clienterrors_webhook_oldest_pending_seconds{job="j", instance="a", route="route-1"}', values: 0x30 60+60x40 }
    promql_expr_test:
      - { <<: *none, eval_time: 30m }
      - { <<: *none, eval_time: 65m, exp_samples: [{ labels: '{alertname="ClientErrorsWebhookFailing"}', value: 1 }] }

  - name: one failed pass of grouping passes, failing on and on fires
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x60 }
      - { series: 'clienterrors_grouping_failures_total{job="j", instance="a"}', values: 0 1x29 2+10x30 }
    promql_expr_test:
      - { <<: *none, eval_time: 17m }
      - { <<: *none, eval_time: 50m, exp_samples: [{ labels: '{alertname="ClientErrorsGroupingFailing"}', value: 1 }] }

  - name: a burst of refusals passes, lasting ones fire
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x200 }
      - { series: 'clienterrors_overload_refusals_total{job="j", instance="a"}', values: 0 50x29 60+10x30 }
    promql_expr_test:
      - { <<: *none, eval_time: 12m }
      - { <<: *none, eval_time: 45m, exp_samples: [{ labels: '{alertname="ClientErrorsOverloaded", instance="a"}', value: 1 }] }

  - name: a steady disk passes, one that is filling fast fires
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x200 }
      - { series: 'clienterrors_disk_free_bytes{job="j", instance="a"}', values: 50000x59 50000-500x40 }
      - { series: 'clienterrors_disk_reserve_bytes{job="j", instance="a"}', values: 1000x100 }
    promql_expr_test:
      - { <<: *none, eval_time: 59m }
      - { <<: *none, eval_time: 90m, exp_samples: [{ labels: '{alertname="ClientErrorsDiskLow", instance="a"}', value: 1 }] }

  - name: a steady disk near its reserve fires
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x200 }
      - { series: 'clienterrors_disk_free_bytes{job="j", instance="a"}', values: 1500x20 }
      - { series: 'clienterrors_disk_reserve_bytes{job="j", instance="a"}', values: 1000x20 }
    promql_expr_test:
      - { <<: *none, eval_time: 15m, exp_samples: [{ labels: '{alertname="ClientErrorsDiskLow", instance="a"}', value: 1 }] }

  - name: a large database passes, also just after a start, and one that grows fast fires
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x200 }
      - { series: 'clienterrors_database_size_bytes{job="j", instance="a"}', values: 0 9000000000x89 9000000000+100000000x60 }
    promql_expr_test:
      - { <<: *none, eval_time: 60m }
      - { <<: *none, eval_time: 120m, exp_samples: [{ labels: '{alertname="ClientErrorsDatabaseGrowing"}', value: 1 }] }

  - name: thinning fires for an hour
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x200 }
      - { series: 'clienterrors_thinned_reports_total{job="j", instance="a"}', values: 0x9 500x100 }
    promql_expr_test:
      - { <<: *none, eval_time: 5m }
      - { <<: *none, eval_time: 15m, exp_samples: [{ labels: '{alertname="ClientErrorsThinning"}', value: 1 }] }
      - { <<: *none, eval_time: 80m }

  - name: the webhook's receiver is gone
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x200 }
      - { series: 'clienterrors_webhook_gone{job="j", instance="a"}', values: 0x4 1x10 }
    promql_expr_test:
      - { <<: *none, eval_time: 3m }
      - { <<: *none, eval_time: 6m, exp_samples: [{ labels: '{alertname="ClientErrorsWebhookGone"}', value: 1 }] }

  - name: a release is worse
    interval: 1m
    input_series:
      - { series: 'clienterrors_build_info{job="j", instance="a"}', values: 1x200 }
      - { series: 'clienterrors_release_verdict{job="j", instance="a", app="shop", version="2", verdict="unknown"}', values: 1x4 0x10 }
      - { series: 'clienterrors_release_verdict{job="j", instance="a", app="shop", version="2", verdict="worse"}', values: 0x4 1x10 }
    promql_expr_test:
      - { <<: *none, eval_time: 3m }
      - { <<: *none, eval_time: 6m, exp_samples: [{ labels: '{alertname="ClientErrorsReleaseWorse"}', value: 1 }] }
