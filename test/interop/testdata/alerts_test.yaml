# For "promtool test rules". Each alert is silent before its time, and fires after it.
rule_files: [../../../monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: relations
    interval: 1m
    input_series:
      - {series: 'juju_xrel_relation_health{consumer="well",offer="db",health="ok"}', values: 1x40}
      - {series: 'juju_xrel_relation_health{consumer="well",offer="db",health="error"}', values: 0x40}
      - {series: 'juju_xrel_relation_health{consumer="blip",offer="db",health="error"}', values: 0x4 1x5 0x30}
      - {series: 'juju_xrel_relation_health{consumer="sick",offer="db",health="error"}', values: 1x5 0x35}
      - {series: 'juju_xrel_relation_health{consumer="sick",offer="db",health="suspended"}', values: 0x5 1x35}
      - {series: 'juju_xrel_relation_health{consumer="slow",offer="db",health="joining"}', values: 1x40}
    alert_rule_test:
      - {eval_time: 9m, alertname: JujuRelationBroken}
      - eval_time: 10m
        alertname: JujuRelationBroken
        exp_alerts:
          - exp_labels: {severity: critical, consumer: sick, offer: db}
            exp_annotations:
              summary: The relation of sick with db is broken.
              description: juju-xrel status gives the cause and the fix.
      - {eval_time: 29m, alertname: JujuRelationJoiningForLong}
      - eval_time: 30m
        alertname: JujuRelationJoiningForLong
        exp_alerts:
          - exp_labels: {severity: warning, consumer: slow, offer: db}
            exp_annotations:
              summary: The relation of slow with db has not finished joining.
              description: juju-xrel status says what it waits for.

  - name: relations that go, and one that is made
    interval: 1m
    input_series:
      - {series: 'juju_xrel_relation_health{consumer="gone",offer="db",health="ok"}', values: 1x9 stale}
      - {series: 'juju_xrel_relation_health{consumer="stays",offer="db",health="ok"}', values: 1x90}
      - {series: 'juju_xrel_relation_health{consumer="made",offer="db",health="absent"}', values: 1x4 stale}
      - {series: 'juju_xrel_relation_health{consumer="made",offer="db",health="ok"}', values: 0x4 stale}
    alert_rule_test:
      - {eval_time: 19m, alertname: JujuRelationVanished}
      - eval_time: 20m
        alertname: JujuRelationVanished
        exp_alerts:
          - exp_labels: {severity: warning, consumer: gone, offer: db}
            exp_annotations:
              summary: The relation of gone with db is no longer listed.
              description: Somebody has removed it, or its model cannot be read.
      - {eval_time: 80m, alertname: JujuRelationVanished}

  - name: controllers and checks
    interval: 1m
    input_series:
      - {series: 'juju_xrel_controller_up{controller="north"}', values: 0x15}
      - {series: 'juju_xrel_controller_up{controller="south"}', values: 1x15}
      - {series: 'juju_xrel_unread_models{controller="north"}', values: 0x15}
      - {series: 'juju_xrel_unread_models{controller="south"}', values: 2x15}
      - {series: 'juju_xrel_findings{check="access",status="fail"}', values: 1x15}
      - {series: 'juju_xrel_findings{check="ingress",status="fail"}', values: 0x15}
      - {series: 'juju_xrel_findings{check="ingress",status="warn"}', values: 1x15}
    alert_rule_test:
      - {eval_time: 9m, alertname: JujuControllerDown}
      - eval_time: 10m
        alertname: JujuControllerDown
        exp_alerts:
          - exp_labels: {severity: critical, controller: north}
            exp_annotations:
              summary: Controller north does not answer, or refuses the login.
              description: Its relations are not being checked. juju-xrel status gives the error.
      - eval_time: 10m
        alertname: JujuModelsUnread
        exp_alerts:
          - exp_labels: {severity: warning, controller: south}
            exp_annotations:
              summary: Some models of controller south do not answer.
              description: Their relations are not being checked. juju-xrel status names them.
      - eval_time: 10m
        alertname: JujuXrelCheckFails
        exp_alerts:
          - exp_labels: {severity: warning, check: access}
            exp_annotations:
              summary: The check access fails.
              description: juju-xrel doctor gives the cause and the fix.

  - name: a job that stops after half an hour
    interval: 1m
    input_series:
      - {series: juju_xrel_last_run_timestamp_seconds, values: 0+60x30 1800x30}
    alert_rule_test:
      - {eval_time: 50m, alertname: JujuXrelDataStale}
      - eval_time: 51m
        alertname: JujuXrelDataStale
        exp_alerts: &stale
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The metrics of juju-xrel are old or missing.
              description: The other alerts cannot be trusted. Look at the job that runs juju-xrel.

  - name: a job that never ran
    interval: 1m
    alert_rule_test:
      - {eval_time: 5m, alertname: JujuXrelDataStale, exp_alerts: *stale}
