# Jobs with several components, segments or channels.
# slurm: step_plugins

load helpers
load channels

setup_file() {
  channel_cluster 4 TopologyPlugin=topology/block \
    SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
  write_conf topology.conf 'BlockName=b1 Nodes=n[1-2]' 'BlockName=b2 Nodes=n[3-4]' BlockSizes=2,4
  small_pool 4 ImexMaxChannelsPerJob=4 'ImexDomain=b1 Nodes=n[1-2]' 'ImexDomain=b2 Nodes=n[3-4]'
  start_cluster
  write_show
}

@test "the components of a heterogeneous job share a channel that is free in all their domains" {
  start_job bob -w n3
  run -0 run_batch alice -w n1 : -w n4 --wrap '/scratch/show; srun /scratch/show : /scratch/show'
  assert_output $'[channel2] 2 2\n[channel2] 2 2\n[channel2] 2 2'
}

@test "a job's steps can be kept apart on its several channels" {
  job=$(start_job alice -w n1 --network=other,IMEX-channels=3,more=1)
  assert_equal "$(channel_of "$job")" channel1
  assert_equal "$(channel_of "$job" --imex-channel=3)" channel3
  run -0 channel_of "$job" --imex-channel=none
  assert_output ''
  assert_equal "$(next_channel -w n1)" channel4
  run ! channel_of "$job" --imex-channel=4
  assert_output --partial "--imex-channel=4 is beyond the job's 3"
}

@test "options are matched whole" {
  run -0 as alice srun --network=no-imex-channels=9,imex-channelsx=9,unique-channel-per-segments /scratch/show
  assert_output '[channel1] 1 1'
}

@test "a bad value is explained and drains nothing" {
  for value in 0 5 two ''; do
    run ! as alice srun --network="imex-channels=$value" echo ran
    assert_output --partial 'write imex-channels=N with N from 1 to 4'
    refute_line ran
  done
  run -0 run_batch alice --network=imex-channels=x --wrap 'echo ran'
  assert_output --partial '--network="imex-channels=x" is not valid'
  run ! as alice srun --imex-channel=0 true
  assert_output --partial '--imex-channel="0" is not valid'
  refute_drained
}

@test "each segment has a channel of its own, from 25.11" {
  options=(-N4 --segment=2 --network=unique-channel-per-segment)
  if ! slurm_has segments; then
    run -0 as alice srun "${options[@]}" ls "$CHANNELS"
    assert_output --partial 'needs Slurm 25.11'
    assert_equal "$(grep -c '^channel1$' <<<"$output")" 4
    return
  fi
  job=$(start_job alice "${options[@]}")
  run -0 as alice srun --jobid="$job" --overlap -N4 --label ls "$CHANNELS"
  seen=$(sort <<<"$output" | sed 's/.*channel//' | xargs)
  [[ $seen == '1 1 2 2' || $seen == '2 2 1 1' ]]
  run -0 scontrol show resources "$job"
  assert_equal "$(grep -oP 'Channel=\K\d+' <<<"$output" | xargs)" "$seen"
}

@test "a job gets all of its channels or none" {
  holder=$(start_job bob -w n3 --network=imex-channels=4)
  wide=$(submit alice -N4 --segment=2 --network=unique-channel-per-segment --wrap true)
  if slurm_has waiting_for_channels; then
    wait_until prints NvidiaImexChannels job_field "$wide" Reason
    scontrol hold "$wide"
  else
    wait_for_job "$wide" FAILED
  fi
  run -0 as bob srun -w n1 --network=imex-channels=4 ls "$CHANNELS"
  assert_output channel1
  end_job "$holder"
}
