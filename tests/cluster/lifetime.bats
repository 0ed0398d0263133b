# A channel belongs to its job until Slurm has seen that job gone, whatever happens to the job.
# slurm: step_plugins

load helpers
load channels

setup_file() {
  channel_cluster 2 KillWait=300 PreemptType=preempt/partition_prio PreemptMode=REQUEUE \
    'PartitionName=urgent Nodes=ALL PriorityTier=9'
  small_pool 4
  start_cluster
}

teardown() {
  touch /scratch/let-go
  after_test
  channels_are_free 4
}

@test "a cancelled job keeps its channel while it is completing, across a restart too" {
  job=$(start_stubborn_job alice)
  scancel "$job"
  wait_for_job "$job" COMPLETING
  assert_equal "$(next_channel -w n2)" channel2
  restart_slurmctld
  assert_equal "$(job_state "$job")" COMPLETING
  assert_equal "$(next_channel -w n2)" channel2
  touch let-go
  wait_for_job "$job" CANCELLED
  assert_equal "$(next_channel)" channel1
}

@test "DebugFlags=Switch logs the grant, and the release even if no other job comes" {
  job=$(start_job alice -N2)
  logged slurmctld "job $job granted channel 1 on n\[1-2\]"
  end_job "$job"
  wait_until logged slurmctld "job $job released channel 1 on n\[1-2\]"
}

@test "a requeued job gives up its channel and gets a fresh one, in its batch script too" {
  job=$(submit alice -w n1 --open-mode=append --wrap "ls $CHANNELS; exec sleep infinity")
  wait_until grep -q channel1 "job-$job.out"
  scontrol requeue "$job"
  wait_for_job "$job" PENDING
  other=$(start_job bob -w n1)
  assert_equal "$(channel_of "$other")" channel1
  hurry_requeued "$job"
  wait_until grep -q channel2 "job-$job.out"
  assert_equal "$(channel_of "$job")" channel2
}

@test "a job that is requeued and held, then cancelled, frees its channel just once" {
  job=$(start_job alice)
  scontrol requeuehold "$job"
  wait_for_job "$job" PENDING
  other=$(start_job bob)
  assert_equal "$(channel_of "$other")" channel1
  restart_slurmctld
  end_job "$job"
  assert_equal "$(next_channel)" channel2
}

@test "a preempted job's channel is not its preemptor's until it has gone" {
  victim=$(start_stubborn_job alice -w n1 --exclusive)
  urgent=$(submit bob -p urgent -w n1 --wrap "ls $CHANNELS")
  wait_for_job "$victim" COMPLETING
  assert_equal "$(next_channel -w n2)" channel2
  touch let-go
  wait_for_job "$urgent" COMPLETED
  assert_equal "$(job_output "$urgent")" channel1
}

@test "a suspended job keeps its channel" {
  job=$(start_job alice)
  scontrol suspend "$job"
  assert_equal "$(next_channel)" channel2
  restart_slurmctld
  assert_equal "$(next_channel)" channel2
  scontrol resume "$job"
  assert_equal "$(channel_of "$job")" channel1
}

@test "a job that shrinks keeps its channel" {
  job=$(start_job alice -N2)
  as alice scontrol update JobId="$job" NumNodes=1
  assert_equal "$(job_field "$job" NodeList)" n1
  assert_equal "$(next_channel -w n2)" channel2
  assert_equal "$(channel_of "$job")" channel1
}

@test "each task of an array has a channel of its own" {
  array=$(submit alice --array=1-4 --output=array-%a.out --wrap "ls $CHANNELS; exec sleep infinity")
  wait_until prints $'channel1\nchannel2\nchannel3\nchannel4' sh -c 'sort array-*.out'
  scancel "$array"
}

@test "a job's file that a crash left behind is never applied, and is removed" {
  old=$(start_job alice -w n1)
  # The next job's id, with the old job's Grant: what a reused id would find.
  on_node n1 cp "/run/slurm-fabric/jobs/$old" "/run/slurm-fabric/jobs/$((old + 1))"
  on_node n1 cp "/run/slurm-fabric/jobs/$old" /run/slurm-fabric/jobs/999
  run -0 run_batch alice -w n1 --wrap "echo \$SLURM_JOB_ID \$(ls $CHANNELS)"
  assert_output "$((old + 1)) channel2"
  wait_until prints "$old" on_node n1 ls /run/slurm-fabric/jobs
}
