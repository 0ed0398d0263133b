# More jobs than one pool has channels, and daemons that serve many.
# slurm: step_plugins

load helpers
load channels
load entrances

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

# Sockets come and go with Slurm's messages.
open_files() {
  find "/proc/$(daemon_pid head slurmctld)/fd" "/proc/$(daemon_pid n1 slurmd)/fd" \
    -mindepth 1 -not -lname 'socket:*' | wc -l
}

run_jobs() {
  submit alice --array="1-$1" --output=/dev/null --wrap true
  wait_until prints '' squeue --noheader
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
  if slurm_has waiting_for_channels; then
    wait_until prints NvidiaImexChannels squeue --noheader --states=PENDING --Format=Reason:
    assert_equal "$(count_started)" 2048
  else
    wait_until logged slurmctld 'no channel available'
    assert_equal "$(count_logged 'allocating channel')" 2047
  fi
}

# tests/unit/growth_test.cpp does the same for memory, which Slurm's own use would blur here.
@test "jobs leave no descriptor open in the daemons, and a single one would be noticed" {
  channel_cluster 1 NodeFeaturesPlugins=node_features/fabric
  build_library failing_calls
  LD_PRELOAD=/scratch/failing_calls.so start_cluster
  run_jobs 1
  sleep 1
  before=$(open_files)
  run_jobs 40
  wait_until prints "$before" open_files
  with_fault controller close 1 run_jobs 1
  fault_was_met
  wait_until prints $((before + 1)) open_files
}
