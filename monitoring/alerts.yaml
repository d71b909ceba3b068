# Prometheus alert rules for the metrics of juju-xrel. See docs/reference/monitoring.md.
# The times suit a run every five minutes or more often.
groups:
  - name: juju-xrel
    rules:
      # The health is left out of the labels, so that a move from one broken health to another is one alert.
      - alert: JujuRelationBroken
        expr: max without (health) (juju_xrel_relation_health{health=~"error|suspended|absent"}) == 1
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The relation of {{ $labels.consumer }} with {{ $labels.offer }} is broken.
          description: juju-xrel status gives the cause and the fix.

      - alert: JujuRelationJoiningForLong
        expr: max without (health) (juju_xrel_relation_health{health="joining"}) == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The relation of {{ $labels.consumer }} with {{ $labels.offer }} has not finished joining.
          description: juju-xrel status says what it waits for.

      - alert: JujuRelationUnknown
        expr: max without (health) (juju_xrel_relation_health{health="unknown"}) == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The health of the relation of {{ $labels.consumer }} with {{ $labels.offer }} cannot be told.
          description: juju-xrel status says what could not be read.

      # This ends an hour after the relation was last seen. With -f, JujuRelationBroken goes on.
      - alert: JujuRelationVanished
        expr: >-
          max without (health) (max_over_time(juju_xrel_relation_health{health!~"absent|unknown"}[1h])) == 1
          unless max without (health) (juju_xrel_relation_health)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The relation of {{ $labels.consumer }} with {{ $labels.offer }} is no longer listed.
          description: Somebody has removed it, or its model cannot be read.

      - alert: JujuWorkloadNotReady
        expr: juju_xrel_relation_workload_ready == 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A workload of the relation of {{ $labels.consumer }} with {{ $labels.offer }} is not ready.
          description: juju-xrel status names it, with its charm's message.

      - alert: JujuControllerDown
        expr: juju_xrel_controller_up == 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Controller {{ $labels.controller }} does not answer, or refuses the login.
          description: Its relations are not being checked. juju-xrel status gives the error.

      - alert: JujuModelsUnread
        expr: juju_xrel_unread_models > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Some models of controller {{ $labels.controller }} do not answer.
          description: Their relations are not being checked. juju-xrel status names them.

      - alert: JujuCertificateEndsSoon
        expr: >-
          juju_xrel_certificate_expiry_timestamp_seconds
          - ignoring (controller) group_left juju_xrel_last_run_timestamp_seconds < 30 * 86400
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The certificate of controller {{ $labels.controller }} ends within 30 days, or has ended.
          description: juju-xrel doctor gives the date.

      - alert: JujuStoredRecordWrong
        expr: max without (check, status) (juju_xrel_findings{check="controller-record",status=~"warn|fail"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The addresses or the CA that a controller has stored for another do not work.
          description: Its relations will fail when they next connect. juju-xrel doctor gives the fix.

      - alert: JujuManifestDrift
        expr: juju_xrel_manifest_drift > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Offer {{ $labels.offer }} differs from its manifest.
          description: juju-xrel doctor -f says how.

      - alert: JujuXrelDataStale
        expr: time() - juju_xrel_last_run_timestamp_seconds > 15 * 60 or absent(juju_xrel_last_run_timestamp_seconds)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The metrics of juju-xrel are old or missing.
          description: The other alerts cannot be trusted. Look at the job that runs juju-xrel.

      - alert: JujuXrelCheckFails
        expr: max without (status) (juju_xrel_findings{status="fail"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The check {{ $labels.check }} fails.
          description: juju-xrel doctor gives the cause and the fix.
