# The metrics, alert rules and dashboard, with a real node_exporter and Prometheus.
# slurm: 24.11
# packages: prometheus promtool prometheus-node-exporter

load helpers
load channels
load hardware
load nvlink

MONITORING=/src/contrib/monitoring

write_metrics() {
  sfabric metrics --output /scratch/head/slurm-fabric.prom
  on_node n1 sfabric metrics --output /scratch/n1/slurm-fabric.prom
}

setup_file() {
  nvlink_cluster 1
  add_adapter n1 0 ib
  small_pool 2 'ImexDomain=rack1 Nodes=n1'
  start_cluster
  mkdir /scratch/{head,n1}
  for host in head n1; do
    on_node $host setsid --fork prometheus-node-exporter --collector.disable-defaults --collector.textfile \
      --collector.textfile.directory=/scratch/$host &>/dev/null 3>&- 4>&-
  done
  cat >/scratch/prometheus.yml <<END
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [$MONITORING/alerts.yml]
scrape_configs: [{job_name: node, static_configs: [{targets: ['head:9100', 'n1:9100']}]}]
END
  setsid --fork prometheus --config.file=/scratch/prometheus.yml --storage.tsdb.path=/scratch/tsdb &>/dev/null 3>&- 4>&-
  wait_until sfabric status
}

# The number of series that a query gives.
count() { promtool query instant --format=json http://127.0.0.1:9090 "$1" | jq length; }
has_data() { (($(count "$1") > 0)); }

@test "promtool accepts the metrics and the rules, and each host prints its own part" {
  run -1 as alice srun --imex-channel=2 true
  wait_until prints '' squeue --noheader
  write_metrics
  for host in head n1; do promtool check metrics </scratch/$host/slurm-fabric.prom; done
  promtool check rules $MONITORING/alerts.yml
  run -0 cat /scratch/n1/*
  assert_line 'slurm_fabric_port_rate_bytes_per_second{device="mlx5_0",port="1",protocol="ib"} 50000000000'
  assert_line 'slurm_fabric_findings{id="imex-not-fenced",severity="warning"} 1'
  assert_line 'slurm_fabric_imex_daemon_ready{run_by="site"} 0'
  assert_line 'slurm_fabric_refused_steps_total 1'
  refute_output --partial slurm_fabric_channels
  assert_equal "$(ls -A /scratch/head)" slurm-fabric.prom
}

@test "a pool that fills fires the alert, and every query of the dashboard has data" {
  alert='ALERTS{alertname="SlurmFabricPoolFull",alertstate="firing",domain="rack1"}'
  start_job alice
  wait_until sh -c 'sfabric metrics | grep -Fx "slurm_fabric_channels{domain=\"rack1\",state=\"held\"} 1"'
  write_metrics
  wait_until has_data 'slurm_fabric_channels{state="held"} == 1'
  assert_equal "$(count "$alert")" 0
  start_job bob
  run ! as bob srun true
  wait_until sh -c 'sfabric metrics | grep -Fx "slurm_fabric_refusals_total{reason=\"exhausted\"} 1"'
  write_metrics
  wait_until has_data "$alert"
  mapfile -t queries < <(jq -r '.panels[].targets[].expr' $MONITORING/dashboard.json)
  ((${#queries[@]} > 10))
  for query in "${queries[@]}"; do wait_until has_data "$query"; done
  # A rule that named no real metric would never fire.
  mapfile -t names < <(grep -oE '(slurm_fabric|node_textfile)_[a-z_]+' $MONITORING/alerts.yml | sort -u)
  for name in "${names[@]}"; do has_data "$name"; done
}

@test "a name with quotes stays one label" {
  mv "$(node_root n1)"/sys/class/infiniband/{mlx5_0,'a"b\c'}
  on_node n1 sfabric metrics >/scratch/odd
  promtool check metrics </scratch/odd
  grep -F 'device="a\"b\\c"' /scratch/odd
}
