# Channels when a controller or a node fails.
# slurm: step_plugins

load helpers
load channels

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
  channels_are_free 3
}

@test "the channel of a job whose node failed rests" {
  channel_cluster 2 SwitchParameters=imex_channel_count=4
  start_cluster
  job=$(start_job alice -w n1 --no-requeue)
  kill_slurmd n1
  scontrol update NodeName=n1 State=DOWN Reason=failed
  wait_for_job "$job" NODE_FAIL
  assert_equal "$(next_channel -w n2) $(next_channel -w n2) $(next_channel -w n2)" \
    'channel2 channel3 channel1'
}
