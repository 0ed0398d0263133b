# A cluster goes from each released commit to this one under running jobs, controller first.
# slurm: step_plugins
# released: yes

load helpers
load channels
load hardware
load entrances

# installed_files COMMIT: the programs and libraries of that release, as absolute paths.
installed_files() {
  (cd "/released/$1" && find usr/bin usr/lib -type f -printf '/%p\n')
}

# Hosts share their files, so an old release is mounted over the new one, host by host.
install_release() {
  local file
  for file in $(installed_files "$1"); do on_node "$2" mount --bind "/released/$1$file" "$file"; done
}

upgrade_files() {
  local file
  for file in $(installed_files "$1"); do on_node "$2" umount --lazy "$file"; done
}

# runs_release COMMIT HOST DAEMON
runs_release() {
  local inode
  inode=$(stat -c %i "/released/$1/usr/lib/slurm-fabric/libslurm-fabric.so")
  grep -E " $inode +/.*libslurm-fabric.so" "/proc/$(daemon_pid "$2" "$3")/maps"
}

# The oldest job keeps channel 1 and its adapter, and a new job gets a channel that none has had.
assert_jobs_run() {
  wait_until node_has_answered n1
  wait_until node_has_answered n2
  run -0 as alice srun --jobid="$old_job" --overlap /scratch/view
  assert_output $'channel1 uverbs0\nchannel1 uverbs0'
  channel=$((channel + 1))
  run -0 run_batch bob -N2 --gres=rdma:1 --wrap '/scratch/view; srun /scratch/view'
  assert_output "$(printf 'channel%s uverbs1\n' "$channel" "$channel" "$channel")"
}

upgrade_from() {
  local commit=$1 host channel=1
  channel_cluster 2 NodeFeaturesPlugins=node_features/fabric GresTypes=rdma \
    'NodeName=n1 Gres=rdma:2' 'NodeName=n2 Gres=rdma:2'
  for host in n1 n2; do
    add_adapter $host 0 ib
    add_adapter $host 1 ib
  done
  write_view
  for host in n1 n2 head; do install_release "$commit" $host; done
  for host in n1 n2; do on_node $host sfabric gres; done | write_conf gres.conf
  start_cluster
  runs_release "$commit" head slurmctld
  old_job=$(start_job alice -N2 --gres=rdma:1)
  assert_jobs_run

  echo 'new controller, old nodes'
  upgrade_files "$commit" head
  restart_slurmctld
  not runs_release "$commit" head slurmctld
  runs_release "$commit" n1 slurmd
  assert_jobs_run
  wait_until has_features n1 "$(on_node n1 sfabric features)"

  echo 'on n1, new steps under the old slurmd'
  upgrade_files "$commit" n1
  assert_jobs_run

  echo 'mixed nodes'
  restart_slurmd n1
  not runs_release "$commit" n1 slurmd
  runs_release "$commit" n2 slurmd
  assert_jobs_run

  echo 'all new'
  upgrade_files "$commit" n2
  restart_slurmd n2
  assert_jobs_run
  run -0 on_node n2 sfabric channels
  assert_line --regexp "^$old_job +alice +1\$"
  end_job "$old_job"
  wait_until prints '' on_node n2 ls -A /run/slurm-fabric/jobs
  refute_drained
  run -1 grep 'error: slurm-fabric' "$LOGS"/*.log
}

while read -r commit; do
  bats_test_function --description "jobs run at each stage of an upgrade from $commit" -- upgrade_from "$commit"
done < <(grep '^[^#]' /src/tests/released-commits)
