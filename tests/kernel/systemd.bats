# ImexDaemon=job with a real systemd and cgroup v2.
# slurm: step_plugins
# packages: systemd
# init: systemd

load helpers
load ../cluster/channels
load ../cluster/nvlink

setup_file() {
  nvlink_cluster 1
  add_second_node
  printf '%s\n' '[Unit]' DefaultDependencies=no '[Service]' Type=forking StandardOutput=null \
    'ExecStart=/usr/local/bin/nvidia-imex -c /etc/nvidia-imex/config.cfg' >/etc/systemd/system/nvidia-imex.service
  systemctl daemon-reload
  constrain_devices
  write_conf fabric.conf ImexDaemon=job
  start_cluster
  start_second_node
}

teardown_file() { stop_slurmd n2; }

@test "the unit runs for as long as the job, whose cgroup does not hold its keeper" {
  job=$(start_job alice --exclusive -N2)
  systemctl is-active nvidia-imex
  assert_equal "$(</scratch/imex/n1.members)" $'198.51.100.1\n198.51.100.2'
  run -0 ps -o cgroup= -C sfabric
  assert_output --partial slurmstepd.scope/system
  end_job "$job"
  run -3 systemctl is-active nvidia-imex
  refute_drained
}

@test "a job waits for a systemd that answers nothing for a while" {
  echo 1 >/sys/fs/cgroup/init.scope/cgroup.freeze
  job=$(submit alice --exclusive -N2 --wrap 'cut -d" " -f2 /scratch/imex/n1.state')
  run wait_until pgrep --exact systemctl
  sleep 7
  echo 0 >/sys/fs/cgroup/init.scope/cgroup.freeze
  assert_success
  wait_until job_has_ended "$job"
  assert_equal "$(job_output "$job")" READY
  refute_drained
}

@test "a unit that the site started stays up" {
  printf '198.51.100.1\n198.51.100.2\n' >"$MEMBERS"
  systemctl start nvidia-imex
  run -0 run_batch alice --exclusive -N2 --wrap true
  assert_output --partial 'is left as it is'
  systemctl is-active nvidia-imex
  systemctl stop nvidia-imex
}

@test "the timer that we ship writes the metrics" {
  cp /src/contrib/monitoring/sfabric-metrics.* /etc/systemd/system/
  mkdir -p /var/lib/prometheus/node-exporter
  # This systemd has not booted a machine.
  sed -i '/^\[Unit/a DefaultDependencies=no' /etc/systemd/system/sfabric-metrics.*
  systemctl start sfabric-metrics.timer
  wait_until grep -x 'slurm_fabric_controller_up 1' /var/lib/prometheus/node-exporter/slurm-fabric.prom
}
