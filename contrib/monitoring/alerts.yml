# Prometheus rules. A backup controller reports the same figures as the primary, hence max.
groups:
  - name: slurm-fabric
    rules:
      - alert: SlurmFabricPoolFull
        expr: max by (domain) (sum without (state) (slurm_fabric_channels{state!="held"})) == 0
        labels: {severity: critical}
        annotations:
          summary: 'Every IMEX channel of pool {{ $labels.domain }} is held; see sfabric status.'
      - alert: SlurmFabricPoolAlmostFull
        expr: max by (domain) (slurm_fabric_channels{state="held"} / ignoring (state) sum without (state) (slurm_fabric_channels)) > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: 'Over 90% of the IMEX channels of pool {{ $labels.domain }} are held.'
      - alert: SlurmFabricJobsRefused
        expr: max by (reason) (increase(slurm_fabric_refusals_total{reason="exhausted"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: 'Jobs have started without an IMEX channel; see sfabric history.'
      - alert: SlurmFabricStuckJob
        expr: max(slurm_fabric_longest_completing_seconds) > 600
        labels: {severity: warning}
        annotations:
          summary: 'A job has held a channel in COMPLETING for ten minutes; see sfabric status.'
      - alert: SlurmFabricControllerSilent
        expr: max(slurm_fabric_controller_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'slurmctld is down, or cannot write to StatusDir.'
      - alert: SlurmFabricHistoryNotWritten
        expr: max(slurm_fabric_write_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'slurmctld cannot write the history; see sfabric status.'
      - alert: SlurmFabricNodeUnhealthy
        expr: slurm_fabric_node_healthy == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: 'sfabric check has a critical finding on {{ $labels.instance }}.'
      - alert: SlurmFabricDaemonNotReady
        expr: slurm_fabric_imex_daemon_ready{run_by="site"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'nvidia-imex is not ready on {{ $labels.instance }}.'
      - alert: SlurmFabricStepsRefused
        expr: increase(slurm_fabric_refused_steps_total[10m]) > 10
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} refuses many steps; see its slurmd log.'
      - alert: SlurmFabricMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~".*slurm-fabric.prom"} > 300
        labels: {severity: warning}
        annotations:
          summary: 'sfabric-metrics.timer has not run on {{ $labels.instance }} for five minutes.'
