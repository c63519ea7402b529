# Prometheus reads this file as it is, if it scrapes the managers as the job "fairlead".
groups:
  - name: fairlead
    rules:
      - alert: FairleadDown
        expr: absent(up{job="fairlead"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No manager answers, so nothing is scheduled and Fairlead's kinds cannot be created.
          runbook_url: docs/runbooks.md#fairleaddown
      - alert: FairleadNoLeader
        expr: max by (job) (fairlead_leader{job="fairlead"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Managers run, but none leads, so nothing is scheduled or rolled out.
          runbook_url: docs/runbooks.md#fairleadnoleader
      - alert: FairleadNotReady
        expr: max by (job) (fairlead_ready{job="fairlead"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The leader cannot read the cluster, or the API server cannot reach its webhooks.
          runbook_url: docs/runbooks.md#fairleadnotready
      - alert: FairleadNoStandby
        expr: count by (job) (up{job="fairlead"} == 1) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Only one manager runs, so admission fails if it stops.
          runbook_url: docs/runbooks.md#fairleadnostandby
      - alert: FairleadRestarting
        expr: sum by (job) (changes(process_start_time_seconds{job="fairlead"}[30m])) > 2
        labels: {severity: warning}
        annotations:
          summary: Managers have restarted {{ $value }} times in half an hour.
          runbook_url: docs/runbooks.md#fairleadrestarting
      - alert: FairleadWritesFailing
        expr: |
          sum by (job) (rate(fairlead_api_writes_total{job="fairlead", code=~"0|429|5.."}[5m]))
            / sum by (job) (rate(fairlead_api_writes_total{job="fairlead"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The API server fails or drops {{ $value | humanizePercentage }} of the manager's writes.
          runbook_url: docs/runbooks.md#fairleadwritesfailing
      - alert: FairleadControllerStuck
        expr: max by (job) (fairlead_reconcile_stuck{job="fairlead"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Controllers keep failing on {{ $value }} objects.
          runbook_url: docs/runbooks.md#fairleadcontrollerstuck
      - alert: FairleadFallingBehind
        expr: max by (job, controller) (fairlead_reconcile_backlog{job="fairlead"}) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} objects wait for the controller {{ $labels.controller }}."
          runbook_url: docs/runbooks.md#fairleadfallingbehind
      - alert: FairleadAdmissionSlow
        expr: |
          sum by (job) (rate(fairlead_admission_duration_seconds_sum{job="fairlead", resource!~"questions.*"}[5m]))
            / sum by (job) (rate(fairlead_admission_duration_seconds_count{job="fairlead", resource!~"questions.*"}[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Admission takes {{ $value | humanizeDuration }} on average, and the API server gives up after 10 s.
          runbook_url: docs/runbooks.md#fairleadadmissionslow
      - alert: FairleadEvictionStorm
        expr: |
          sum by (job) (rate(fairlead_scheduler_evictions_total{job="fairlead", result="evicted"}[5m])) > 1
            or sum by (job) (rate(kueue_evicted_workloads_total{job="fairlead"}[5m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Pods or Workloads have been evicted without pause for a quarter of an hour.
          runbook_url: docs/runbooks.md#fairleadevictionstorm
      - alert: FairleadEvictionsStopped
        expr: max by (job) (fairlead_evictions_stopped{job="fairlead"}) == 1
        for: 4h
        labels: {severity: warning}
        annotations:
          summary: All evictions have been stopped for four hours, so priorities, shares and failover are not enforced.
          runbook_url: docs/runbooks.md#fairleadevictionsstopped
      - alert: FairleadWarning
        expr: max by (job) (fairlead_warnings{job="fairlead"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The manager works around a fault, such as a configuration that it refused.
          runbook_url: docs/runbooks.md#fairleadwarning
      - alert: FairleadMemberNotReady
        expr: max by (job) (fairlead_members_not_ready{job="fairlead"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} member or worker clusters are not ready."
          runbook_url: docs/runbooks.md#fairleadmembernotready
