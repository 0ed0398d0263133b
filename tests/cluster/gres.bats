# Steps get just their own adapters, queues and render nodes. The hardware is made up.
# slurm: step_plugins
# sandbox: --cgroup-v1

load helpers
load channels
load hardware

# One node with three adapters, three queues and two GPUs. Arguments are fabric.conf's lines.
gres_cluster() {
  channel_cluster 2 GresTypes=rdma,dsa,iaa,render
  write_conf fabric.conf '' "$@"
  add_adapter n1 0 ib
  add_adapter n1 1 ib
  add_adapter n1 11 roce
  add_adapter n2 0 ib
  add_work_queue n1 0 shared
  add_work_queue n1 1 dedicated
  put "$(node_root n1)/sys/bus/dsa/devices/iax1/wq1.0" state=enabled type=user mode=shared
  put_device "$(node_root n1)" 'sys/bus/dsa/devices/iax1/wq1.0/iax!wq1.0' dev/iax/wq1.0 61 9 600
  add_render_node n1 128
  add_render_node n1 129
  write_conf gres.conf ''
  cat >look <<'EOF2'
#!/bin/sh
cd /dev && echo $(ls -A "$1") "${NCCL_IB_HCA-}" "${UCX_NET_DEVICES%,eth0,lo}" | xargs
EOF2
  # With no driver behind a node, ENXIO means that it would have opened.
  cat >try <<'EOF2'
#!/bin/sh
for node; do (: <"$node") 2>&1 | sed 's/.*: //; s/No such device.*/opens/'; done | xargs
EOF2
  chmod +x look try
}

# Configures n1 as `sfabric gres` advises, and starts.
start_as_advised() {
  on_node n1 sfabric gres >advice
  cat advice >>/etc/slurm/gres.conf
  slurm_conf "NodeName=n1 $(grep -o 'Gres=[^ ]*' advice | head -n1)${1-}"
  start_cluster
}

check_steps_take_part_of_the_job() {
  run -0 run_batch alice -w n1 --gres=rdma:ib:2,render:1 --wrap './look infiniband
    srun --gres=rdma:ib:1 ./look infiniband; srun --gres=none ./look infiniband; srun ./look dsa
    srun --gres=rdma:ib:1 ./look dri; srun ./look dri | cut -d" " -f1'
  assert_line --index 0 'rdma_cm umad0 umad1 uverbs0 uverbs1 =mlx5_0:1,mlx5_1:1 mlx5_0:1,mlx5_1:1'
  assert_line --index 1 'rdma_cm umad0 uverbs0 =mlx5_0:1 mlx5_0:1'
  # The step with none printed an empty line.
  assert_line --index 2 '=mlx5_0:1,mlx5_1:1 mlx5_0:1,mlx5_1:1'
  assert_line --index 3 '=mlx5_0:1 mlx5_0:1'
  assert_line --index 4 renderD128
  assert_output --partial $'mlx5_0:1\n\n='
  refute_errors_logged n1
}

@test "two jobs on one node see different adapters" {
  gres_cluster
  start_as_advised
  first=$(start_job alice --gres=rdma:ib:1)
  second=$(start_job bob --gres=rdma:ib:1)
  run -0 as alice srun --jobid="$first" --overlap ./look infiniband
  assert_output 'rdma_cm umad0 uverbs0 =mlx5_0:1 mlx5_0:1'
  # The "=" keeps NCCL from taking mlx5_11 as well.
  run -0 as bob srun --jobid="$second" --overlap ./look infiniband
  assert_output 'rdma_cm umad1 uverbs1 =mlx5_1:1 mlx5_1:1'
  run -0 as bob srun --jobid="$second" --overlap sh -c 'env | grep -c GID_INDEX; ./try /dev/infiniband/*'
  assert_output $'0\nopens Permission denied opens'
}

@test "a step takes part of its job's devices, and one that asks for none sees none" {
  check_steps_take_part_of_the_job
  run -0 as alice srun -w n1 sh -c './look infiniband; ./look dsa; ./look dri'
  assert_output ''
}

@test "a node without the GRES is left as the host has it" {
  run -0 as alice srun -w n2 ./look infiniband
  assert_output 'rdma_cm umad0 uverbs0'
}

@test "the user's own variables stand, and a port that is down is not named" {
  NCCL_IB_HCA=mine run -0 run_batch alice --gres=rdma:ib:2 --wrap 'srun --gres=rdma:ib:1 ./look infiniband'
  assert_output 'rdma_cm umad0 uverbs0 mine mlx5_0:1'
  set_port n1 mlx5_0 down
  run -0 as alice srun --gres=rdma:ib:2 ./look infiniband
  assert_output 'rdma_cm umad0 umad1 uverbs0 uverbs1 =mlx5_1:1 mlx5_1:1'
}

@test "the job's user can open its queue, though the host's node is root's, and by /dev/char too" {
  run -0 on_node n1 as alice ./try /dev/dsa/wq0.1
  assert_output 'Permission denied'
  run -0 as alice srun --gres=dsa:dedicated:1 sh -c './look dsa; ./try /dev/dsa/* /dev/char/61:[01]'
  assert_output $'wq0.1\nopens No such file opens'
  run -0 as alice srun --gres=iaa:1 sh -c './look dsa; ./look iax; ./try /dev/iax/*'
  assert_output $'\nwq1.0\nopens'
}

@test "a step whose device has vanished fails with its name, and drains nothing" {
  rm -r "$(node_root n1)/sys/class/infiniband_verbs/uverbs11"
  run ! as alice srun --gres=rdma:roce:1 echo ran
  assert_output --partial 'rdma device mlx5_11 (/dev/infiniband/uverbs11) has vanished'
  on_node n1 rm /dev/dsa/wq0.0
  run -0 run_batch alice --gres=dsa:shared:1 --wrap 'echo ran'
  assert_output --partial 'dsa device wq0.0 (/dev/dsa/wq0.0) has vanished'
  refute_line ran
  refute_drained
  as alice srun --gres=dsa:dedicated:1 true
}

@test "two GPUs that have swapped their render nodes are noticed, though every number is as it was" {
  as alice srun --gres=render:1 true
  drm=$(node_root n1)/sys/class/drm
  ln -sfn /sys/bus/pci/devices/0000:81:00.0 "$drm/renderD128/device"
  ln -sfn /sys/bus/pci/devices/0000:80:00.0 "$drm/renderD129/device"
  run ! as alice srun --gres=render:1 echo ran
  assert_output --partial 'was at 0000:80:00.0 when slurmd started, and is now at 0000:81:00.0'
  refute_line ran
}

@test "with Shares=3 three jobs run on one queue or GPU and a fourth waits" {
  gres_cluster 'Gres=dsa Shares=3' 'Gres=render Shares=3'
  rm -r "$(node_root n1)"/{sys/class/drm,dev/dri}/renderD129
  constrain_devices
  start_as_advised
  for gres in dsa:shared:1 render:1; do
    for _ in 1 2 3; do job=$(start_job alice --gres=$gres); done
    run -0 as alice srun --jobid="$job" --overlap sh -c './try $(find /dev/dsa /dev/dri -type c)'
    assert_output opens
    fourth=$(submit bob --gres=$gres --wrap true)
    wait_until prints Resources job_field "$fourth" Reason
    end_job "$job"
    wait_for_job "$fourth" COMPLETED
  done
  start_job alice --gres=dsa:dedicated:1
  run ! as bob srun --immediate=1 --gres=dsa:dedicated:1 true
}

@test "under ConstrainDevices the view is the same, and other nodes for a device do not open" {
  mknod -m 666 uverbs0 c 60 192
  mknod -m 666 uverbs1 c 60 193
  cancel_all_jobs
  check_steps_take_part_of_the_job
  run -0 as alice srun --gres=rdma:ib:1 ./try uverbs0 uverbs1 /dev/infiniband/rdma_cm
  assert_output 'opens Operation not permitted opens'
}

@test "with the tmpfs namespace plugin the view is the same" {
  gres_cluster
  use_job_tmpfs
  start_as_advised
  check_steps_take_part_of_the_job
}

if slurm_has namespace_plugins; then
  same_view_with_namespace_linux() {
    gres_cluster
    use_namespace_linux clone_newpid
    start_as_advised
    check_steps_take_part_of_the_job
  }
  bats_test_function --description 'with namespace/linux the view is the same' \
    -- same_view_with_namespace_linux
fi

@test "with GRES and SPANK but no switch plugin the view is the same" {
  gres_cluster
  slurm_conf SwitchType=
  start_as_advised
  check_steps_take_part_of_the_job
}

@test "an AMD job gets kfd and the alias, and gres/gpu's render node is never hidden" {
  gres_cluster 'Gres=render Alias=renderD128'
  root=$(node_root n1)
  rm -r "$root"/{sys/class/drm,dev/dri}/renderD128
  add_render_node n1 130 0x1002
  put_device "$root" sys/class/kfd/kfd dev/kfd 63 0 600
  mkdir "$root/dev/dri/by-path"
  ln -s ../renderD130 "$root/dev/dri/by-path/pci-0000:82:00.0-render"
  slurm_conf GresTypes=rdma,dsa,iaa,render,gpu
  write_conf gres.conf 'NodeName=n1 Name=gpu File=/dev/dri/renderD129'
  constrain_devices
  start_as_advised ,gpu:1
  run -0 as alice srun --gres=render:amd:1 sh -c 'cd /dev/dri; stat -Lc "%n %Lr" render* by-path/*
    /scratch/try renderD128 renderD129 /dev/kfd'
  assert_output $'renderD128 130\nrenderD129 129\nrenderD130 130\nby-path/pci-0000:82:00.0-render 130\nopens Operation not permitted opens'
  run -0 as alice srun --gres=gpu:1 sh -c './look dri; ./try /dev/dri/* /dev/kfd'
  assert_output $'renderD129\nopens Permission denied'
  assert_equal "$(on_node n1 stat -c %a /dev/kfd)" 600
}
