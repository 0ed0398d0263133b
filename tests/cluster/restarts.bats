# Channels through restarts, crashes and changes of configuration.
# slurm: 24.11 26.05

load helpers
load channels

@test "running jobs keep their channels through each kind of restart" {
  channel_cluster 1
  small_pool 3
  start_cluster
  first=$(start_job alice)
  second=$(start_job bob)
  for fault in restart_slurmctld reconfigure 'restart_slurmd n1' \
    'kill_slurmd n1; start_slurmd n1' "wait_until_saved $second; kill_slurmctld; start_slurmctld"; do
    eval "$fault"
    assert_equal "$fault: $(next_channel)" "$fault: channel3"
    assert_equal "$fault: $(channel_of "$first") $(channel_of "$second")" "$fault: channel1 channel2"
  done
  end_job "$first" "$second"
  whole_pool_is_free 3
}

@test "a freed channel rests, and no restart cuts that short" {
  channel_cluster 1 SwitchParameters=imex_channel_count=5 DebugFlags=Switch
  start_cluster
  assert_equal "$(next_channel) $(next_channel)" 'channel1 channel2'
  restart_slurmctld
  assert_equal "$(next_channel)" channel3
  wait_until logged slurmctld 'released channel 3'
  kill_slurmctld
  start_slurmctld
  assert_equal "$(next_channel)" channel4
  # None has rested, so each is the one that has been free longest.
  assert_equal "$(next_channel) $(next_channel)" 'channel1 channel2'
}

@test "after ImexReuseDelay the lowest number is used again" {
  channel_cluster 1 DebugFlags=Switch
  write_conf fabric.conf ImexReuseDelay=3
  start_cluster
  assert_equal "$(next_channel) $(next_channel)" 'channel1 channel2'
  logged slurmctld 'released channel 1'
  sleep 3
  assert_equal "$(next_channel)" channel1
}

@test "the channel of a job that Slurm lost in a crash is not given out while it may run" {
  channel_cluster 1
  small_pool 3
  start_cluster
  saved=$(start_job alice)
  stop_slurmctld
  cp -a /var/lib/slurm/state before
  start_slurmctld
  lost=$(start_job alice)
  assert_equal "$(channel_of "$lost")" channel2
  kill_slurmctld
  # As if the crash had come before Slurm's next save.
  cp -a before/job_state* /var/lib/slurm/state/
  slurm_conf FirstJobId=100
  start_slurmctld
  assert_equal "$(channel_of "$saved") $(next_channel)" 'channel1 channel3'
}

@test "a backup controller takes over and hands back" {
  channel_cluster 1
  small_pool 3
  add_backup_controller
  start_cluster
  first=$(start_job alice)
  take_over
  second=$(start_job bob)
  assert_equal "$(channel_of "$first") $(channel_of "$second")" 'channel1 channel2'
  start_slurmctld
  end_job "$first"
  third=$(start_job alice)
  assert_equal "$(channel_of "$second") $(channel_of "$third")" 'channel2 channel1'
  take_over
  assert_equal "$(next_channel)" channel3
  end_job "$second" "$third"
  whole_pool_is_free 3
}

@test "the channel of a job whose node failed rests" {
  channel_cluster 2 SwitchParameters=imex_channel_count=4
  start_cluster
  job=$(start_job alice -w n1 --no-requeue)
  kill_slurmd n1
  scontrol update NodeName=n1 State=DOWN Reason=failed
  wait_for_job "$job" NODE_FAIL
  assert_equal "$(next_channel) $(next_channel) $(next_channel)" 'channel2 channel3 channel1'
}

@test "the count can be lowered under running jobs" {
  channel_cluster 1
  small_pool 3
  start_cluster
  first=$(start_job alice)
  second=$(start_job alice)
  third=$(start_job alice)
  small_pool 2
  reconfigure
  assert_equal "$(channel_of "$third")" channel3
  end_job "$third" "$second"
  assert_equal "$(channel_of "$first") $(next_channel) $(next_channel)" 'channel1 channel2 channel2'
}

@test "plugins can be replaced, and the daemons restarted, under running jobs" {
  channel_cluster 2
  small_pool 3
  start_cluster
  job=$(submit alice -N2 --wrap "ls $CHANNELS; until [ -e upgraded ]; do sleep 0.1; done; srun ls $CHANNELS")
  wait_until grep -q channel1 "job-$job.out"
  # As a package manager does: new files under the old names.
  for file in /usr/lib/slurm-fabric/*.so /usr/lib/*/slurm-wlm/*_fabric.so; do
    cp "$file" "$file.new" && mv "$file.new" "$file"
  done
  grep -q 'switch_fabric.so (deleted)' "/proc/$(daemon_pid head slurmctld)/maps"
  assert_equal "$(channel_of "$job")" channel1
  restart_slurmctld
  restart_slurmd n1
  restart_slurmd n2
  assert_equal "$(next_channel)" channel2
  touch upgraded
  wait_for_job "$job" COMPLETED
  assert_equal "$(job_output "$job")" $'channel1\nchannel1\nchannel1'
}

# Overwrites a byte of each Grant in the saved jobs, counting from its tag.
patch_saved_grants() {
  local state=/var/lib/slurm/state/job_state offset
  for offset in $(grep --byte-offset --only-matching --text SFGR $state | cut -d: -f1); do
    printf '%b' "$2" | dd of=$state bs=1 seek=$((offset + $1)) conv=notrunc status=none
    [[ ${3-} == with-checksum ]] || continue
    local size checksum
    size=$(($(od -An -tu4 --endian=big -j $((offset - 4)) -N4 $state) - 4))
    # gzip ends with the CRC-32 of its input.
    checksum=$(tail -c +$((offset + 1)) $state | head -c $size | gzip | tail -c8 | od -An -tx4 -N4)
    printf '%b' "$(sed 's/ //; s/../\\x&/g' <<<"$checksum")" |
      dd of=$state bs=1 seek=$((offset + size)) conv=notrunc status=none
  done
}

check_unreadable_grant() {
  channel_cluster 2
  small_pool 3 'ImexDomain=a Nodes=n1' 'ImexDomain=b Nodes=n2'
  start_cluster
  job=$(start_job alice -w n1)
  stop_slurmctld
  patch_saved_grants "${@:2}"
  rm /var/lib/slurm/state/fabric_channels
  start_slurmctld
  run ! channel_of "$job"
  assert_output --partial "$1"
  assert_equal "$(next_channel -w n2)" channel1
  logged slurmctld "error: slurm-fabric: job $job: $1.*cancel it"
  run ! as bob srun --immediate=1 -w n1 true
  end_job "$job"
  assert_equal "$(next_channel -w n1)" channel1
  refute_drained
}

@test "a damaged Grant refuses its own steps and closes only its domain" {
  check_unreadable_grant "the job's channel Grant is damaged" 12 '\xff'
}

@test "a Grant from a later release does the same" {
  check_unreadable_grant "the job's channel Grant has format 9" 4 '\x09' with-checksum
}
