# docs/operations.md says what to do about each alert. They work under any job name,
# also one that other apps share, and keep Kubernetes namespaces apart.
groups:
  - name: clienterrors
    rules:
      - alert: ClientErrorsDegraded
        # The count spans an hour already, so it fires at once. It is held for
        # five minutes, so a count that hovers at the threshold is one alert.
        expr: max by (job, namespace) (max_over_time(clienterrors_health_status{status="DEGRADED"}[5m])) == 1
        labels: { severity: warning }
        annotations:
          summary: The app's front end is crashing more often than CLIENTERRORS_WARN_PER_HOUR allows.

      - alert: ClientErrorsWritesFailing
        expr: avg_over_time(clienterrors_health_status{status="UNKNOWN"}[2m]) > 0.5
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot store reports in PostgreSQL."

      - alert: ClientErrorsReportsFailing
        expr: |
          sum by (job, namespace) (rate(clienterrors_reports_total{outcome="failed"}[5m]))
            / sum by (job, namespace) (rate(clienterrors_reports_total{outcome=~"accepted|failed"}[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of reports are answered with a server error."

      - alert: ClientErrorsOverloaded
        expr: sum by (job, namespace, instance) (rate(clienterrors_overload_refusals_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is refusing requests to bound its memory."

      - alert: ClientErrorsAbsent
        expr: absent(clienterrors_build_info)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of clienterrors answers Prometheus.

      - alert: ClientErrorsReplicaDown
        # A target is ours if it said so within the last day.
        expr: |
          up == 0
            and on (job, namespace, instance) last_over_time(clienterrors_build_info[1d])
            and on (job, namespace) clienterrors_build_info
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus, while other replicas do."

      - alert: ClientErrorsDiskLow
        # Only the built-in database has these metrics.
        expr: |
          clienterrors_disk_free_bytes < 2 * clienterrors_disk_reserve_bytes
          or
          predict_linear(clienterrors_disk_free_bytes[30m], 4 * 3600) < clienterrors_disk_reserve_bytes
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The built-in database of {{ $labels.instance }} is running out of disk space."

      - alert: ClientErrorsDatabaseGrowing
        # A replica shows 0 until it has measured the size.
        expr: |
          max by (job, namespace) (clienterrors_database_size_bytes)
            - max by (job, namespace) (clienterrors_database_size_bytes offset 1h > 0) > 2e9
        labels: { severity: warning }
        annotations:
          summary: "The service's tables have grown by {{ $value | humanize }}B in an hour."

      - alert: ClientErrorsThinning
        expr: sum by (job, namespace) (increase(clienterrors_thinned_reports_total[1h])) > 0
        labels: { severity: info }
        annotations:
          summary: CLIENTERRORS_MAX_REPORTS is reached, so the oldest reports of the largest groups are being deleted.

      - alert: ClientErrorsSweepStale
        # 26 hours allow for a daily cron job, and the wait for a new
        # installation's first hourly one.
        expr: time() - max by (job, namespace) (max_over_time(clienterrors_last_sweep_timestamp_seconds[15m])) > 26 * 3600
        for: 90m
        labels: { severity: warning }
        annotations:
          summary: No sweep has finished for over a day, so reports are outliving their retention.

      - alert: ClientErrorsSignInsRefused
        expr: |
          sum by (job, namespace) (increase(clienterrors_reports_total{outcome="unauthenticated"}[15m])) > 20
          and
          sum by (job, namespace) (increase(clienterrors_reports_total{outcome="unauthenticated"}[15m]))
            > sum by (job, namespace) (increase(clienterrors_reports_total{outcome=~"accepted|rate_limited"}[15m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Most reports are being refused for their sign-in or their origin.

      - alert: ClientErrorsRedisAway
        expr: min by (job, namespace, instance) (clienterrors_ratelimit_redis_up) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot use Redis, and limits users by itself."

      - alert: ClientErrorsWebhookFailing
        expr: max by (job, namespace, route) (clienterrors_webhook_oldest_pending_seconds) > 900
        labels: { severity: warning }
        annotations:
          summary: "An alert for {{ $labels.route }} has waited for 15 minutes."

      - alert: ClientErrorsWebhookGone
        expr: max by (job, namespace) (clienterrors_webhook_gone) == 1
        labels: { severity: warning }
        annotations:
          summary: A receiver of alerts answered 410, so it is sent no more.

      - alert: ClientErrorsGroupingFailing
        expr: sum by (job, namespace) (increase(clienterrors_grouping_failures_total[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Reports are not being grouped, so the console and webhooks are behind.

      - alert: ClientErrorsReleaseWorse
        expr: max by (job, namespace, app, version) (clienterrors_release_verdict{verdict="worse"}) == 1
        labels: { severity: warning }
        annotations:
          summary: An app's current release crashes more often than the one before it.
