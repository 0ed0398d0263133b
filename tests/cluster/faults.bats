# Root's side of a step: whichever call fails, the step is refused with the reason,
# and nothing that a job brings steers one. tests/kernel/fence.bats has the BPF calls.
# slurm: step_plugins

load helpers
load channels
load hardware
load entrances

GRES=--gres=rdma:1,render:1

# A step here needs every kind of entry: a node with an owner, a link, a node of
# gres/gpu's, and /dev/kfd.
demanding_cluster() {
  cluster_with_devices GresTypes=rdma,dsa,render,gpu 'NodeName=n1 Gres=rdma:2,dsa:2,render:2,gpu:1'
  local root
  root=$(node_root n1)
  chgrp bob "$root"/dev/infiniband/umad?
  echo 0x1002 | tee "$root"/sys/bus/pci/devices/0000:8[01]:00.0/vendor
  put_device "$root" sys/class/kfd/kfd dev/kfd 63 0 660
  mkdir "$root/dev/dri/by-path"
  ln -s ../renderD128 "$root/dev/dri/by-path/pci-0000:80:00.0-render"
  add_render_node n1 130
  { on_node n1 sfabric gres rdma dsa render | grep -v renderD130 &&
    echo 'Name=gpu File=/dev/dri/renderD130'; } >/scratch/gres.conf
  mv /scratch/gres.conf /etc/slurm/
}

host_dev() {
  on_node n1 find /dev -xdev -printf '%p %y %m %u:%g\n' | sort
}

assert_nothing_left() {
  cancel_all_jobs
  refute_drained
  wait_until not pgrep slurmstepd
  assert_equal "$(leaked_mounts)" ''
  prints '' on_node n1 ls -A /run/slurm-fabric/jobs
  assert_equal "$(host_dev)" "$1"
}

# fail_each_call_of_a_step [FURTHER_CALL...]
fail_each_call_of_a_step() {
  local call before job
  start_cluster_with_faults
  before=$(host_dev)
  job=$(start_job alice --gres=rdma:2,render:2)
  for call in unshare mount mkdirat fchmod mknodat symlinkat fchownat fchmodat "$@"; do
    fail_in_turn srun "$call" as alice srun --jobid="$job" --overlap $GRES touch /scratch/ran
  done
  assert_nothing_left "$before"
}

@test "whichever call fails, srun says why and runs nothing" {
  demanding_cluster
  fail_each_call_of_a_step umount2
}

@test "the same holds after the tmpfs plugin's join" {
  demanding_cluster
  use_job_tmpfs
  fail_each_call_of_a_step
}

@test "whichever open or read fails, a step has its whole view or does not run" {
  cluster_with_devices
  start_cluster_with_faults
  on_node n1 mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  job=$(start_job alice --gres=rdma:2,render:2)
  fail_each_read srun 'channel1 renderD128 uverbs0 =mlx5_0:1' \
    as alice srun --jobid="$job" --overlap $GRES sh -c 'echo "$(/scratch/view) $NCCL_IB_HCA" >/scratch/ran'
  refute_drained
}

@test "with GRES and SPANK alone, settings that cannot be read refuse the step, and absent ones do not" {
  cluster_with_devices SwitchType=
  start_cluster_with_faults
  run ! with_fault srun read 1 as alice srun --gres=dsa:1 /scratch/view
  assert_output --partial 'cannot read settings: Input/output error'
  on_node n1 rm /run/slurm-fabric/settings
  run -0 as alice srun --gres=rdma:1 /scratch/view
  assert_output uverbs0
}

@test "a batch script is refused in its output, and the node does not drain" {
  channel_cluster 1
  start_cluster_with_faults
  before=$(host_dev)
  for call in unshare mount mknodat fchmodat; do
    fail_in_turn batch $call run_batch alice --wrap 'touch /scratch/ran'
  done
  assert_equal "$(job_state 1)" FAILED
  assert_nothing_left "$before"
}

@test "without the SPANK line, srun still says why" {
  channel_cluster 1
  write_conf plugstack.conf ''
  start_cluster_with_faults
  before=$(host_dev)
  job=$(start_job alice)
  for call in unshare mount mknodat fchmodat; do
    fail_in_turn srun $call as alice srun --jobid="$job" --overlap touch /scratch/ran
  done
  assert_nothing_left "$before"
}

@test "if the job's namespace gets no view, its steps make their own" {
  channel_cluster 1
  use_job_tmpfs
  start_cluster_with_faults
  write_show
  before=$(host_dev)
  for fault in 'mount 1' 'mknodat 1' 'fchmodat 1' 'mount 2'; do
    # shellcheck disable=SC2086
    run -0 with_fault extern $fault as alice srun /scratch/show
    fault_was_met
    assert_output --regexp '^\[channel([0-9]+)\] \1 \1$'
  done
  assert_nothing_left "$before"
}

@test "if the job's file cannot be kept, only a step that needs it is refused" {
  channel_cluster 1
  start_cluster_with_faults
  write_show
  before=$(host_dev)
  for fault in 'flock 1' 'fchmod 1' 'renameat 1'; do
    # shellcheck disable=SC2086
    run -0 with_fault any $fault run_batch alice --wrap /scratch/show
    fault_was_met
    if slurm_has batch_grants; then
      assert_output --regexp '^\[channel([0-9]+)\] \1 \1$'
    else
      assert_output --regexp 'slurm-fabric: (cannot lock|the extern step .* left no channel Grant)'
      refute_output --partial '[channel'
    fi
  done
  logged n1 'slurm-fabric: cannot replace [0-9]+: Input/output error'
  assert_nothing_left "$before"
}

@test "a job's folder and variables do not move what root opens" {
  cluster_with_devices
  start_cluster
  as alice mkdir -p decoy/{dev,run,proc,sys} decoy/target
  as alice ln -s /scratch/decoy/target "decoy$CHANNELS"
  as alice ln -s /scratch/decoy/target decoy/infiniband
  as alice sh -c 'echo ImexFence=maybe >decoy/fabric.conf; echo 1 nvidia-caps-imex-channels >decoy/proc/devices'
  before=$(find decoy | sort)
  variables=$(printf ',%s=/scratch/decoy' TMPDIR HOME XDG_RUNTIME_DIR LIBMOUNT_MTAB)
  run -0 as alice srun --chdir=/scratch/decoy --gres=rdma:1 \
    --export="ALL$variables,SLURM_CONF=/scratch/decoy/slurm.conf,SLURM_JOB_ID=../settings" \
    sh -c "/scratch/view; stat -c %Hr $CHANNELS/*; grep -c decoy /proc/self/mountinfo; true"
  assert_output $'channel1 uverbs0\n'"$IMEX_MAJOR"$'\n0'
  assert_equal "$(find decoy | sort)" "$before"
}

@test "a channel option that reaches the node in the environment is checked there" {
  channel_cluster 1
  start_cluster
  option=_SLURM_SPANK_OPTION_fabric_imex_channel
  run -0 run_batch alice --export="ALL,$option=../channel0" --wrap 'touch /scratch/steered'
  assert_output --regexp 'slurm-fabric: --imex-channel=.*\.\./channel0.* is not valid'
  run -0 run_batch alice --export="ALL,$option=2" --wrap 'touch /scratch/steered'
  assert_output --partial "--imex-channel=2 is beyond the job's 1"
  assert [ ! -e /scratch/steered ]
  refute_drained
}

@test "a link in place of one of our folders is not followed" {
  channel_cluster 1
  start_cluster
  mkdir elsewhere
  on_node n1 sh -c "rmdir $CHANNELS && ln -s /scratch/elsewhere $CHANNELS"
  run ! as alice srun true
  assert_output --partial 'slurm-fabric: cannot open the folder nvidia-caps-imex-channels'
  assert_equal "$(ls -A elsewhere)" ''
  refute_drained
}

@test "no task, task prolog or container plugin's program gets a descriptor of ours" {
  cluster_with_devices
  use_job_tmpfs
  use_container_plugin last
  start_cluster
  write_script hook <<<'ls -l /proc/self/fd/ >>/scratch/descriptors'
  run -0 run_batch alice --gres=rdma:2 \
    --wrap '/scratch/hook; srun --gres=rdma:1 --task-prolog=/scratch/hook /scratch/hook'
  run -0 cat /scratch/descriptors
  assert_equal "$(grep -c ^total <<<"$output")" 5
  refute_output --regexp 'slurm-fabric|imex|infiniband|-> /(dev|run|sys)?$|mnt:'
}
