# More jobs than one pool has channels, and daemons that are reconfigured again and again.
# slurm: 24.11 26.05

load helpers
load channels

# A slurmctld with 36 made-up nodes in two racks, and 2,304 one-CPU jobs that fill them.
fill_two_racks() {
  channel_cluster 1 DebugFlags=Switch MaxArraySize=3000 "$@"
  add_made_up_nodes 'gb[01-36]' CPUs=64
  write_conf fabric.conf 'ImexDomain=rack1 Nodes=gb[01-18]' 'ImexDomain=rack2 Nodes=gb[19-36]'
  start_slurmctld
  submit alice --array=1-2304 --exclude=n1 --wrap true
}

count_logged() { logged slurmctld "$1" | wc -l; }

count_started() { squeue --noheader --states=CONFIGURING,RUNNING | wc -l; }

# Prints "RACK CHANNEL" for each grant.
grants() {
  logged slurmctld ' granted channel ' | awk '{ print (substr($NF, 3) + 0 <= 18), $(NF - 2) }'
}

# usage_of HOST DAEMON: its anonymous memory in KiB, and its descriptors.
usage_of() {
  local pid
  pid=$(daemon_pid "$1" "$2")
  echo "$(awk '/^Anonymous:/ { print $2 }' "/proc/$pid/smaps_rollup")" \
    "$(find "/proc/$pid/fd" -mindepth 1 | wc -l)"
}

# is_flat HOST DAEMON KIB DESCRIPTORS
is_flat() {
  local memory descriptors
  read -r memory descriptors < <(usage_of "$1" "$2")
  echo "$2 went from $3 KiB and $4 descriptors to $memory and $descriptors"
  ((memory <= $3 + 512 && descriptors <= $4))
}

# Cancelling thousands of jobs would only take time.
teardown() {
  [[ -n ${BATS_TEST_COMPLETED-} ]] || show_logs
  stop_cluster
}

@test "2,304 jobs in two domains hold channels at once, and none shares one in its domain" {
  fill_two_racks
  wait_until prints 2304 count_started
  assert_equal "$(grants | sort -u | wc -l)" 2304
  assert_equal "$(count_logged ' released ')" 0
}

@test "switch/nvidia_imex has no channel left for the same jobs" {
  fill_two_racks SwitchType=switch/nvidia_imex SlurmctldDebug=debug
  if slurm_at_least 25.11; then
    wait_until prints NvidiaImexChannels squeue --noheader --states=PENDING --Format=Reason:
    assert_equal "$(count_started)" 2048
  else
    wait_until logged slurmctld 'no channel available'
    assert_equal "$(count_logged 'allocating channel')" 2047
  fi
}

@test "50 reconfigures leave the daemons' memory and descriptors as they were" {
  channel_cluster 1 NodeFeaturesPlugins=node_features/fabric
  start_cluster
  job=$(start_job alice)
  reconfigure
  read -ra controller < <(usage_of head slurmctld)
  read -ra node < <(usage_of n1 slurmd)
  for _ in {1..50}; do POLL_INTERVAL=0.02 reconfigure; done
  wait_until is_flat head slurmctld "${controller[@]}"
  wait_until is_flat n1 slurmd "${node[@]}"
  run -0 channel_of "$job"
  assert_output channel1
}
