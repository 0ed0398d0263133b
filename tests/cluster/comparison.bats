# What Slurm's own switch/nvidia_imex does in the cases that the README compares. The other files
# show what switch/fabric does in them.
# slurm: step_plugins

load helpers
load channels

in_tree_cluster() {
  new_cluster 2
  slurm_conf SwitchType=switch/nvidia_imex PrologFlags=Contain KillWait=300 "$@"
  load_imex_driver
}

teardown() {
  touch /scratch/let-go
  after_test
}

@test "a cancelled job's channel goes to another user while its processes still run" {
  in_tree_cluster
  start_cluster
  job=$(start_stubborn_job alice -w n1)
  assert_equal "$(channel_of "$job")" channel1
  scancel "$job"
  run -0 as bob srun -w n2 ls "$CHANNELS"
  assert_output channel1
  assert_equal "$(job_state "$job")" COMPLETING
}

@test "jobs on different nodes draw on one pool, and a heterogeneous job's components differ" {
  in_tree_cluster
  start_cluster
  run -0 as alice srun -w n1 ls "$CHANNELS" : -w n2 ls "$CHANNELS"
  assert_line channel1
  assert_line channel2
}

@test "a batch script sees the host's channel0 before 25.11" {
  in_tree_cluster
  start_cluster
  on_node n1 mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  if slurm_has batch_grants; then expected=channel1; else expected=channel0; fi
  assert_equal "$(next_channel -w n1)" $expected
}

@test "imex_channel_count=2k is accepted, and before 25.11 an empty pool means no channel" {
  in_tree_cluster SwitchParameters=imex_channel_count=2k
  start_cluster
  start_job alice
  run -0 as bob srun ls "$CHANNELS"
  if slurm_has waiting_for_channels; then assert_output channel2; else assert_output ''; fi
}

@test "from 25.11 no step has a channel under the tmpfs plugin" {
  in_tree_cluster
  use_job_tmpfs
  start_cluster
  run -0 as alice srun ls "$CHANNELS"
  if slurm_has namespace_plugins; then refute_output --partial channel; else assert_output channel1; fi
}
