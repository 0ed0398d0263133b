# Pools per domain, and what happens when one is empty.
# slurm: step_plugins

load helpers
load channels

# Submits a job for which there is no channel, and checks what the release can do about that.
assert_no_channel_for() {
  waiting=$(submit bob "$@" --wrap "echo ran \$(ls $CHANNELS)")
  if slurm_has waiting_for_channels; then
    wait_until prints NvidiaImexChannels job_field "$waiting" Reason
  else
    wait_for_job "$waiting" FAILED
    run -0 job_output "$waiting"
    assert_output --partial "no IMEX channel was free when job $waiting started"
    refute_output --partial ran
  fi
  refute_drained
}

@test "with an empty pool a job waits, or before 25.11 is refused" {
  channel_cluster 1
  small_pool 1
  start_cluster
  holder=$(start_job alice)
  assert_no_channel_for
  if slurm_has waiting_for_channels; then
    end_job "$holder"
    wait_for_job "$waiting" COMPLETED
    assert_equal "$(job_output "$waiting")" 'ran channel1'
  else
    run ! as bob srun echo ran
    assert_output --partial 'no IMEX channel was free'
    unload_imex_driver
    run -0 as bob srun echo ran
    assert_output ran
  fi
}

@test "ImexExhausted=run lets the job run with an empty folder and a warning" {
  channel_cluster 1
  small_pool 1 ImexExhausted=run
  start_cluster
  write_show
  start_job alice
  run -0 as bob srun -n2 /scratch/show
  assert_equal "$(grep -c 'warning: no IMEX channel was free.*runs without one' <<<"$output")" 1
  assert_line '[] unset unset'
}

@test "a licence keeps the pool from emptying" {
  channel_cluster 1 Licenses=imex:1
  small_pool 1
  start_cluster
  holder=$(start_job alice -L imex)
  waiting=$(submit bob -L imex --wrap "ls $CHANNELS")
  wait_until prints Licenses job_field "$waiting" Reason
  end_job "$holder"
  wait_for_job "$waiting" COMPLETED
  assert_equal "$(job_output "$waiting")" channel1
}

@test "each domain has its own numbers, and a job across them gets one that is free in all" {
  channel_cluster 4
  small_pool 3 'ImexDomain=rack1 Nodes=n1' 'ImexDomain=rack2 Nodes=n2' 'ImexDomain=none Nodes=n4'
  start_cluster
  write_show
  one=$(start_job alice -w n1)
  gone=$(start_job alice -w n2)
  two=$(start_job alice -w n2)
  unlisted=$(start_job alice -w n3)
  end_job "$gone"
  assert_equal "$(channel_of "$one") $(channel_of "$two") $(channel_of "$unlisted")" \
    'channel1 channel2 channel1'
  run -0 as bob srun --label -w 'n[1-2,4]' /scratch/show
  assert_equal "$(sort <<<"$output")" $'0: [channel3] 3 3\n1: [channel3] 3 3\n2: [] unset unset'
}

@test "with one rack full, jobs in another and on nodes outside all domains still start" {
  channel_cluster 3 SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
  small_pool 1 'ImexDomain=rack1 Nodes=n1' 'ImexDomain=rack2 Nodes=n2' 'ImexDomain=none Nodes=n3'
  start_cluster
  start_job alice -w n1
  assert_no_channel_for -w n1
  assert_equal "$(next_channel -w n2)" channel1
  for _ in 1 2; do start_job alice -w n3; done
}

@test "domains can be split and merged under running jobs" {
  channel_cluster 2
  small_pool 3 'ImexDomain=a Nodes=n1' 'ImexDomain=b Nodes=n2'
  start_cluster
  one=$(start_job alice -w n1)
  two=$(start_job alice -w n2)
  small_pool 3 'ImexDomain=both Nodes=n[1-2]'
  reconfigure
  end_job "$one"
  wide=$(start_job bob -N2)
  assert_equal "$(channel_of "$two") $(channel_of "$wide")" 'channel1 channel2'
  small_pool 3 'ImexDomain=a Nodes=n1' 'ImexDomain=b Nodes=n2'
  reconfigure
  assert_equal "$(next_channel -w n1) $(next_channel -w n2)" 'channel1 channel3'
}

@test "a node in two domains stops the controller, and an unknown one is pointed out" {
  channel_cluster 1
  write_conf fabric.conf 'ImexDomain=a Nodes=n[1-2]' 'ImexDomain=b Nodes=n1'
  run -1 start_slurmctld
  assert_output --partial 'line 2: node n1 is in ImexDomain=b and in a'
  write_conf fabric.conf 'ImexDomain=a Nodes=n[1-2]'
  start_cluster
  as alice srun true
  logged slurmctld 'fabric.conf line 1: Slurm has no node n2'
}
