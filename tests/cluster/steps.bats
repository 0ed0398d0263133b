# Every kind of step gets its job's channel and no other.
# slurm: step_plugins

load helpers
load channels

setup_file() {
  channel_cluster 2
  start_cluster
  write_show
}

@test "two users' jobs each have one channel on all their nodes, and the host has none" {
  first=$(start_job alice -N2)
  second=$(start_job bob -N2)
  run -0 as alice srun --jobid="$first" --overlap /scratch/show
  assert_output $'[channel1] 1 1\n[channel1] 1 1'
  run -0 as bob srun --jobid="$second" --overlap /scratch/show
  assert_output $'[channel2] 2 2\n[channel2] 2 2'
  for node in n1 n2; do
    run -0 on_node $node ls -A "$CHANNELS"
    assert_output ''
  done
}

@test "the node has the driver's major and the channel as its minor, and anyone may open it" {
  # shellcheck disable=SC2016
  run -0 as alice srun sh -c 'echo $SLURM_IMEX_CHANNEL; stat -c "%F %Hr:%Lr %a" '"$CHANNELS/*"
  assert_line --index 1 "character special file $IMEX_MAJOR:${lines[0]} 666"
}

@test "a batch script and its steps have the same channel" {
  run -0 run_batch alice -N2 --wrap '/scratch/show; srun /scratch/show'
  assert_line --index 0 --regexp '^\[channel([0-9]+)\] \1 \1$'
  assert_equal "${lines[*]}" "${lines[0]} ${lines[0]} ${lines[0]}"
}

@test "not even root can add a node to the folder" {
  run -1 srun mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  assert_output --partial 'Read-only file system'
}

@test "a channel0 on the host and the user's own variables play no part" {
  on_node n1 mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  export SLURM_IMEX_CHANNEL=0 NVIDIA_IMEX_CHANNELS=0,1
  run -0 run_batch alice -w n1 --wrap '/scratch/show; srun /scratch/show; srun --imex-channel=none /scratch/show'
  on_node n1 rm "$CHANNELS/channel0"
  assert_line --index 0 --regexp '^\[channel([1-9][0-9]*)\] \1 \1$'
  assert_line --index 1 "${lines[0]}"
  assert_line --index 2 '[] unset unset'
}

@test "a mount that the host makes later arrives in a step, and the step's own stay in it" {
  mkdir late own
  job=$(submit root -w n1 --wrap 'mount -t tmpfs own own; touch started
    until [ -e late/here ]; do sleep 0.05; done')
  wait_until test -e started
  run -1 on_node n1 grep -E "/scratch/own|$CHANNELS" /proc/self/mountinfo
  on_node n1 sh -c 'mount -t tmpfs late /scratch/late && touch /scratch/late/here'
  wait_for_job "$job" COMPLETED
  on_node n1 umount /scratch/late
}

@test "a task inherits no descriptor of ours, and the user's umask" {
  run -0 as alice sh -c 'umask 027; srun sh -c "umask; ls -l /proc/self/fd/"'
  assert_line --index 0 0027
  refute_output --regexp 'slurm-fabric|imex|bpf|cgroup'
}

@test "a job's file is root's alone and goes when the job does" {
  job=$(start_job alice -w n1)
  run -0 on_node n1 stat -c '%U %a' /run/slurm-fabric/jobs "/run/slurm-fabric/jobs/$job"
  assert_output $'root 700\nroot 600'
  end_job "$job"
  wait_until prints '' on_node n1 ls -A /run/slurm-fabric/jobs
}

@test "nothing above logged an error" {
  refute_errors_logged n1 n2
}

@test "an interactive step has the job's channel" {
  channel_cluster 1 LaunchParameters=use_interactive_step \
    'InteractiveStepOptions="--interactive --preserve-env /scratch/show"'
  start_cluster
  run -0 as alice salloc --quiet
  assert_output '[channel1] 1 1'
}

@test "without the SPANK line, steps have what the in-tree plugin gives, and no channel0" {
  channel_cluster 1
  write_conf plugstack.conf ''
  start_cluster
  on_node n1 mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  run -0 run_batch alice --wrap '/scratch/show; srun /scratch/show'
  if slurm_has batch_grants; then
    assert_line --index 0 '[channel1] unset unset'
  else
    assert_line --index 0 '[] unset unset'
  fi
  assert_line --index 1 '[channel1] 1 1'
}

@test "without PrologFlags=Contain a batch script still runs" {
  channel_cluster 1 PrologFlags=
  start_cluster
  run -0 run_batch alice --wrap '/scratch/show; srun /scratch/show'
  if slurm_has batch_grants; then
    assert_line --index 0 '[channel1] 1 1'
  else
    assert_line --index 0 '[] unset unset'
    logged n1 'warning: slurm-fabric: .*PrologFlags=Contain'
  fi
  assert_line --index 1 '[channel1] 1 1'
}
