# Example rules for Prometheus, for a scrape job named ct-scan. See docs/runbook.md#monitoring.
# Most gauges describe the whole installation, so nodes are combined with min or max, never summed.
groups:
  - name: ct-scan
    rules:
      - alert: CtScanDown
        expr: up{job="ct-scan"} == 0 or ct_scan_ready == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A node does not answer, or is not ready
          runbook: docs/runbook.md#a-node-is-not-ready
      - alert: CtScanNoWorker
        expr: min(ct_scan_worker_silence_seconds) > 600 and max(ct_scan_paused) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker has called for ten minutes
          runbook: docs/runbook.md#no-worker-calls
      - alert: CtScanWorkerNetwork
        expr: max(ct_scan_workers_failing) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: A worker's own resolver or uplink fails
          runbook: docs/runbook.md#the-workers-network-fails
      - alert: CtScanFormClosed
        expr: min(ct_scan_intake_open) == 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: The form takes no requests
          runbook: docs/runbook.md#the-form-is-closed
      - alert: CtScanQueueOld
        expr: max(ct_scan_queue_age_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A job has waited for over 15 minutes
          runbook: docs/runbook.md#requests-stay-queued
      - alert: CtScanWorkerKeyRefused
        expr: sum(increase(ct_scan_worker_calls_total{outcome="ct_scan_auth_invalid"}[15m])) > 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Worker calls are refused for their signature
          runbook: docs/runbook.md#no-worker-calls
      - alert: CtScanAdmissionsFail
        expr: sum(increase(ct_scan_admissions_total{outcome=~"admission_error|queue_busy"}[15m])) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The database does not keep up with admissions
          runbook: docs/runbook.md#requests-stay-queued
      - alert: CtScanMailTroubled
        expr: max(ct_scan_outbox{state="troubled"}) > 0 or max(ct_scan_outbox_lag_seconds) > 600
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Mail is refused, retried or overdue
          runbook: docs/runbook.md#mail-does-not-leave
      - alert: CtScanQuarantine
        expr: max(ct_scan_quarantined_receipts) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A worker has set receipts aside
          runbook: docs/runbook.md#receipts-are-in-quarantine
      - alert: CtScanRetentionLate
        expr: max(ct_scan_retention_lag_seconds) > 86400
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Data is kept a day past its date
          runbook: docs/runbook.md#retention-lags
      - alert: CtScanBackupOld
        expr: min(ct_scan_backup_age_seconds) > 172800
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: The last backup is over two days old
          runbook: docs/runbook.md#the-backup-is-old
      - alert: CtScanAdvisoriesStale
        expr: max(ct_scan_advisory_sources_stale) > 0
        for: 1d
        labels: { severity: warning }
        annotations:
          summary: Advisory data is out of date
          runbook: docs/runbook.md#the-advisories-are-old
