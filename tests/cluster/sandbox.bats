# The sandbox itself, on Slurm's own plugins: the other files rely on all this.
# slurm: step_plugins
# sandbox: --cgroup-v1

load helpers
load entrances

@test "nodes have their own name, /dev, /run and driver" {
  new_cluster 2
  slurm_conf SwitchType=switch/nvidia_imex
  load_imex_driver n1
  start_cluster
  on_node n1 touch /dev/mark /run/mark

  run -0 as alice srun -w n1 sh -c 'whoami; hostname; ls /dev/mark /run/mark /dev/nvidia-caps-imex-channels/*'
  assert_output $'alice\nn1\n/dev/mark\n/dev/nvidia-caps-imex-channels/channel1\n/run/mark'
  run -2 as bob srun -w n2 ls /dev/mark /run/mark /proc/driver/nvidia
  assert_equal "$(grep -c 'No such file' <<<"$output")" 3
}

@test "a job outlives a restart of each daemon" {
  new_cluster 1
  start_cluster
  job=$(start_job alice)
  restart_slurmctld
  kill_slurmd n1
  start_slurmd n1
  reconfigure
  assert_equal "$(job_state "$job")" RUNNING
  run -0 as alice srun --jobid="$job" hostname
  assert_output n1
}

@test "the controller is not stopped while a step has yet to report its end" {
  new_cluster 1
  build_library spank_slow_exit
  write_conf plugstack.conf 'required /scratch/spank_slow_exit.so'
  start_cluster
  job=$(start_job alice)
  as alice srun --jobid="$job" true
  stop_slurmctld
  start_slurmctld
  logged slurmctld "Recovered JobId=$job .*StepId=batch"
  not logged slurmctld "Recovered JobId=$job .*StepId=0"
}

@test "a daemon that cannot start says why" {
  new_cluster 1
  slurm_conf SwitchType=switch/absent
  run -1 start_slurmctld
  assert_output --partial switch/absent
}

@test "the backup controller takes over" {
  new_cluster 1
  add_backup_controller
  start_cluster
  take_over
  run -0 as alice srun hostname
  assert_line n1
}

@test "made-up nodes are allocated" {
  new_cluster 1
  add_made_up_nodes 'gb[01-18]'
  start_cluster
  job=$(submit alice -w 'gb[01-18]' --wrap true)
  wait_for_job "$job" CONFIGURING
  scancel "$job"
  wait_for_job "$job" CANCELLED
}

@test "jobs get a private /tmp" {
  new_cluster 1
  use_job_tmpfs
  start_cluster
  run -0 as alice srun ls /tmp
  refute_output --partial bats
}

@test "cgroup v1 confines a step to its GRES" {
  new_cluster 2
  constrain_devices
  on_node n1 sh -c 'mknod -m 666 /dev/thing0 c 60 0; mknod -m 666 /dev/thing1 c 60 1'
  slurm_conf GresTypes=thing 'NodeName=n1 Gres=thing:2'
  write_conf gres.conf 'NodeName=n1 Name=thing File=/dev/thing[0-1]'
  start_cluster
  run -1 as alice srun --gres=thing:1 cat /dev/thing0 /dev/thing1
  assert_line 'cat: /dev/thing0: No such device or address'
  assert_line 'cat: /dev/thing1: Operation not permitted'
}

@test "a crashed daemon and a leaked mount are noticed" {
  new_cluster 1
  start_cluster
  kill -SEGV "$(daemon_pid n1 slurmd)"
  wait_until grep 'slurmd .* crashed with signal 11' "$LOGS/crashes"
  rm "$LOGS/crashes"

  on_node n1 mount --mkdir -t tmpfs leak /dev/leak
  run leaked_mounts
  assert_output --partial 'n1: leak /dev/leak'
  on_node n1 umount /dev/leak
}
