# RdmaFollows=gpu: a step has the adapters of the GPUs that Slurm gave it. The hardware is made up.
# slurm: step_plugins
# packages: openssh-server openssh-client libpam-slurm-adopt crun
# sandbox: --cgroup-v1

load helpers
load channels
load entrances
load hardware
load verify

# On each node, mlx5_0 to mlx5_3 go with nvidia2, 3, 0 and 1, and mlx5_4 is a front end.
gpu_cluster() {
  local node unit
  channel_cluster 2 GresTypes=gpu,shard 'NodeName=n1 Gres=gpu:4,shard:8' 'NodeName=n2 Gres=gpu:4,shard:8'
  write_conf gres.conf 'Name=gpu File=/dev/nvidia[0-3]' 'Name=shard Count=8'
  write_conf fabric.conf RdmaFollows=gpu
  for node in n1 n2; do
    for unit in 0 1 2 3; do
      add_gpu $node $((unit ^ 2)) $((32 + unit))
      add_adapter $node $unit ib
    done
    add_adapter $node 4 roce
  done
  write_script has <<'END'
echo $(ls /dev/infiniband | sed -n s/uverbs//p) "${NCCL_IB_HCA-}" "${UCX_NET_DEVICES%,eth0,lo}" | sed 's/mlx5_//g; s/:1//g'
END
}

@test "two jobs on a node have the adapters of their own GPUs, whatever variables they set" {
  gpu_cluster
  start_cluster
  first=$(start_job alice -w n1 --gpus=1)
  run -0 as alice srun --jobid="$first" --overlap ./has
  assert_output '2 4 =2,4 2,4'
  run -0 as bob env CUDA_VISIBLE_DEVICES=0 SLURM_STEP_GPUS=0 SLURM_JOB_GPUS=0 srun -w n1 --gpus=2 ./has
  assert_output '0 3 4 =0,3,4 0,3,4'
  run -0 as bob env CUDA_VISIBLE_DEVICES=0 SLURM_STEP_GPUS=0 srun -w n1 ./has
  assert_output '4 =4 4'
  run -0 as bob srun -w n1 --gres=shard:1 ./has
  assert_output '3 4 =3,4 3,4'
  run -0 as bob srun -w n2 --exclusive ./has
  assert_output '0 1 2 3 4 =0,1,2,3,4 0,1,2,3,4'
  run -0 run_batch bob -w n2 --exclusive --wrap 'srun --gpus=1 ./has'
  assert_output '2 4 =2,4 2,4'
  refute_errors_logged n1
}

@test "a batch script has the job's, its steps their own, and a bound task's UCX its nearest" {
  for confine in true constrain_devices; do
    gpu_cluster
    $confine
    start_cluster
    run -0 run_batch alice -w n1 -n2 --gpus=2 --wrap './has; srun -n1 --gpus=1 ./has
      srun --external-launcher -n1 ./has; srun --gpus-per-task=1 ./has | sort
      srun -l --gpu-bind=mask_gpu:2,1 ./has | sort; srun --gpu-bind=none ./has'
    assert_output "2 3 4 =2,3,4 2,3,4
2 4 =2,4 2,4
2 3 4 =2,3,4 2,3,4
2 3 4 =2,3,4 2
2 3 4 =2,3,4 3
0: 2 3 4 =2,3,4 3
1: 2 3 4 =2,3,4 2
2 3 4 =2,3,4 2,3,4
2 3 4 =2,3,4 2,3,4"
  done
  # Its launcher may copy the variables to a node whose GPUs are others.
  run -0 run_batch alice -N2 --gpus-per-node=1 --wrap './has | xargs; srun ./has'
  assert_output $'2 4\n2 4 =2,4 2,4\n2 4 =2,4 2,4'
}

@test "an adopted ssh session and a container have the job's" {
  gpu_cluster
  constrain_devices
  use_job_tmpfs
  start_cluster
  start_sshd
  start_job alice -w n1 --gpus=1
  start_job bob -w n1 --gpus=1
  run -0 ssh_as bob 'ls /dev/infiniband | xargs'
  assert_output 'rdma_cm umad3 umad4 uverbs3 uverbs4'
  make_bundle /scratch/has /dev/infiniband
  run -0 as alice srun --jobid=1 --overlap "${CRUN[@]}" run --bundle=/scratch/bundle near
  assert_output --regexp '^2 4 *$'
}

@test "a MIG device has its GPU's adapter, and a line of fabric.conf moves one" {
  gpu_cluster
  on_node n1 sh -c 'mkdir /dev/nvidia-caps; for n in 21 22 30 31; do mknod /dev/nvidia-caps/nvidia-cap$n c 63 $n; done'
  slurm_conf GresTypes=gpu 'NodeName=n1 Gres=gpu:1g:2,gpu:whole:3' NodeName=n2
  write_conf gres.conf 'NodeName=n1 Name=gpu Type=whole File=/dev/nvidia[1-3]' \
    'NodeName=n1 Name=gpu Type=1g MultipleFiles=/dev/nvidia0,/dev/nvidia-caps/nvidia-cap'{'2[1-2]','3[0-1]'}
  write_conf fabric.conf RdmaFollows=gpu 'RdmaAdapter=mlx5_4 Gpu=22:00.0 Nodes=n1' 'RdmaAdapter=mlx5_2 Gpu=shared Nodes=n1'
  start_cluster
  start_job alice -w n1 --gres=gpu:1g:1
  run -0 as bob srun -w n1 --gres=gpu:1g:1 ./has
  assert_output '2 4 =2,4 2,4'
  run -0 as bob srun -w n1 --gres=gpu:whole:1 ./has
  assert_output '2 3 =2,3 2,3'
  # Slurm hands out no GPU there, so nothing is withheld.
  run -0 as bob srun -w n2 ./has
  assert_output --partial '0 1 2 3 4 '
}

@test "verify checks the pairs, check names a GPU whose link is down, and a lost adapter is a warning" {
  gpu_cluster
  constrain_devices
  start_cluster
  run -2 verify_as alice
  assert_check gpu-adapters 'passed n\[1-2\]'
  set_port n2 mlx5_1 down
  run on_node n2 sfabric check
  assert_line --partial 'no usable RDMA adapter is near GPU 0000:21:00.0 (mlx5_1 down)'
  on_node n1 rm /dev/infiniband/uverbs2
  run -2 verify_as alice
  assert_check gpu-adapters 'failed n\[1-2\] .*n1: a job with the whole node has only mlx5_0,mlx5_1,mlx5_3,mlx5_4'
  assert_check gpu-adapters 'failed .*n2: GPU 0000:21:00.0 has no link on mlx5_1'
  run -0 as alice srun -w n1 --gpus=1 ./has
  assert_line --partial 'warning: rdma device mlx5_2 (/dev/infiniband/uverbs2) has vanished'
  assert_line '4 =4 4'
}

@test "beside the rdma GRES slurmd does not start, and without the SPANK line no step does" {
  gpu_cluster
  slurm_conf GresTypes=gpu,shard,rdma 'NodeName=n1 Gres=gpu:4,shard:8,rdma:5'
  on_node n1 sfabric gres rdma >>/etc/slurm/gres.conf
  write_conf plugstack.conf ''
  start_slurmctld
  run -1 start_slurmd n1
  assert_output --partial 'this node has RdmaFollows=gpu and the rdma GRES'
  start_slurmd n2
  run as alice srun -w n2 --gpus=1 touch ran
  assert_output --partial 'must add `required spank_fabric.so`'
  assert [ ! -e ran ]
}

@test "where rdma is a GRES, a step that spans nodes without one is told once" {
  gpu_cluster
  write_conf fabric.conf 'RdmaFollows=gpu Nodes=n2'
  slurm_conf GresTypes=gpu,shard,rdma 'NodeName=n1 Gres=gpu:4,shard:8,rdma:5'
  on_node n1 sfabric gres rdma >>/etc/slurm/gres.conf
  start_cluster
  run -0 as alice srun -N2 -n4 true
  assert_output 'slurm-fabric: warning: this step spans nodes with no RDMA adapter, so it will use TCP; ask for --gres=rdma:1'
  run -0 run_batch alice -N2 -n4 --wrap 'srun -N1 -n2 -w n1 true'
  assert_output ''
}
