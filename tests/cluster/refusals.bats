# A refused task does not run, whatever plugstack.conf says, and no node drains for it.
# slurm: step_plugins

load helpers
load channels
load entrances

# cluster_with_line required|optional|none [SETTING...]
cluster_with_line() {
  channel_cluster 1 "${@:2}"
  write_conf plugstack.conf "$([[ $1 == none ]] || echo "$1 spank_fabric.so")"
  rm -f /scratch/ran /scratch/unrefused
}

# assert_refused REASON
assert_refused() {
  assert_output --partial "$1"
  assert [ ! -e /scratch/ran ]
  refute_drained
}

@test "a channel that the job lacks is refused, whether the plugin is required or optional" {
  for line in required optional; do
    cluster_with_line $line
    start_cluster
    run ! as alice srun -n2 --imex-channel=5 touch /scratch/ran
    assert_refused "--imex-channel=5 is beyond the job's 1"
  done
}

@test "a job that the controller refused runs no step, with any line or none" {
  for line in required optional none; do
    cluster_with_line $line LaunchParameters=use_interactive_step \
      'InteractiveStepOptions="--interactive /usr/bin/touch /scratch/ran"'
    start_cluster
    run ! as alice srun --network=imex-channels=x touch /scratch/ran
    assert_refused 'is not valid'
    # Otherwise batch and interactive steps never learn of the job's channel.
    [[ $line != none ]] || slurm_has batch_grants || continue
    run -0 run_batch alice --network=imex-channels=x --wrap 'touch /scratch/ran'
    assert_refused 'is not valid'
    assert_equal "$(job_state 2)" FAILED
    run ! as alice salloc --network=imex-channels=x
    assert_refused 'is not valid'
  done
}

@test "a batch script whose view cannot be made does not run, with an optional line or none" {
  for line in optional none; do
    cluster_with_line $line
    start_cluster_with_faults
    run -0 with_fault any unshare 1 run_batch alice --wrap 'touch /scratch/ran'
    assert_refused 'slurm-fabric: cannot make a mount namespace'
  done
}

@test "a job does not start where its extern step cannot tell whether to fence it" {
  for line in required optional; do
    cluster_with_line $line
    start_cluster_with_faults
    wait_until job_is_refused_with 'slurm-fabric: cannot read settings' with_fault extern read 1 as alice
    assert [ ! -e /scratch/unrefused ]
    wait_until job_has_ended 1
    job=$(with_fault extern read 1 held_job)
    assert_equal "$(job_state "$job")" PENDING
    refute_drained
  done
}

held_job() {
  local job
  job=$(submit alice --wrap 'sleep 60')
  wait_until prints 1 job_field "$job" RestartCnt && wait_for_job "$job" PENDING && echo "$job"
}

@test "sfabric check names a wiped /run/slurm-fabric, for as long as it refuses jobs" {
  cluster_with_line required
  start_cluster
  on_node n1 rm -r /run/slurm-fabric
  wait_until job_is_refused_with '/run/slurm-fabric/settings is missing; restart slurmd' as alice
  run -2 on_node n1 sfabric check
  assert_line --regexp '^critical: .*/run/slurm-fabric/settings is missing'
  stop_slurmd n1
  run -1 on_node n1 sfabric check
  refute_output --partial settings
  start_slurmd n1
  run -1 on_node n1 sfabric check
  refute_output --partial settings
  as alice srun true
}
