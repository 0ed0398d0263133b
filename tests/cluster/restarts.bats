# Channels through restarts, crashes and changes of configuration.
# slurm: step_plugins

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
  channels_are_free 3
}

@test "a freed channel rests, and no restart cuts that short" {
  channel_cluster 1 SwitchParameters=imex_channel_count=5 DebugFlags=Switch
  start_cluster
  assert_equal "$(next_channel) $(next_channel)" 'channel1 channel2'
  restart_slurmctld
  assert_equal "$(next_channel)" channel3
  wait_until logged slurmctld 'released channel 3'
  # Or Slurm would run that job again.
  wait_until_saved "$(submit alice --hold --wrap true)"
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
  assert_equal "$(next_channel) $(channel_of "$saved")" 'channel3 channel1'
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
