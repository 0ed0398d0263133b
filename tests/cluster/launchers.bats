# Our variables are right wherever a launcher takes them, and take nothing away.
# slurm: step_plugins
# packages: mpich openmpi-bin ucx-utils openssh-server openssh-client libpam-slurm-adopt
# sandbox: --cgroup-v1

load helpers
load channels
load hardware
load entrances

# n1 and n2 have different adapters as GRES, and n3 has none.
setup_file() {
  channel_cluster 3 GresTypes=rdma 'NodeName=n1 Gres=rdma:2' 'NodeName=n2 Gres=rdma:2'
  local node unit function
  for node in n1:0 n1:1 n2:4 n2:5; do
    unit=${node#*:} node=${node%:*}
    add_adapter "$node" "$unit" ib
    function=$(printf 'sys/bus/pci/drivers/mlx5_core/0000:%02x:00.0' $((16 + unit)))
    mkdir -p "$(node_root "$node")/$function/infiniband_verbs/uverbs$unit"
  done
  for node in n1 n2; do on_node $node sfabric gres; done >gres.conf && mv gres.conf /etc/slurm/
  constrain_devices
  write_script show <<<'echo $(hostname) ${NCCL_IB_HCA-unset} ${UCX_NET_DEVICES-unset}'
  write_view
  start_cluster
}

teardown() {
  rm -rf /etc/nccl.conf /etc/ucx/ucx.conf /etc/enroot
  after_test
}

across_two_nodes() {
  run_batch alice -N2 -w 'n[1-2]' --gres=rdma:1 --wrap "$1" | grep '^n[12] ' | sort
}

@test "srun gives each node its own adapters" {
  run -0 across_two_nodes 'srun /scratch/show'
  assert_output $'n1 =mlx5_0:1 mlx5_0:1,eth0,lo\nn2 =mlx5_4:1 mlx5_4:1,eth0,lo'
}

@test "the Slurm launchers of MPICH and Open MPI take no list to another node" {
  for launcher in 'mpiexec.hydra -launcher slurm' 'mpirun.openmpi --bind-to none -x NCCL_IB_HCA'; do
    run -0 across_two_nodes "$launcher -n 2 /scratch/show"
    assert_line --index 0 --regexp '^n1 (unset|=mlx5_0:1) (unset|mlx5_0:1,eth0,lo)$'
    assert_line --index 1 --regexp '^n2 (unset|=mlx5_4:1) (unset|mlx5_4:1,eth0,lo)$'
  done
}

@test "nor does MPICH when it copies the whole environment over ssh" {
  start_sshd n2
  write_script ssh <<<'exec /usr/bin/ssh -F none -o BatchMode=yes -o LogLevel=ERROR -i /home/alice/key "$@"'
  job=$(submit alice -N2 -w 'n[1-2]' --gres=rdma:1 --wrap \
    'env -u HYDRA_LAUNCHER_EXTRA_ARGS mpiexec.hydra -launcher ssh -launcher-exec /scratch/ssh -n 2 /scratch/show | sort; exec sleep infinity')
  wait_until prints $'n1 unset unset\nn2 unset unset' job_output "$job"
  # Slurm 24.11.5 crashes if a job ends while its extern step still watches a session.
  slurm_has safe_adoption || sleep 3
}

@test "a step on a node without the GRES drops what it inherits" {
  run -0 run_batch alice -w n1 --gres=rdma:1 --wrap \
    '/scratch/show; sbatch --quiet --wait -w n3 -o /scratch/inner --wrap /scratch/show; cat /scratch/inner'
  assert_output $'n1 =mlx5_0:1 mlx5_0:1,eth0,lo\nn3 unset unset'
}

@test "a site's own lists for NCCL and UCX stand" {
  echo NCCL_IB_HCA=^mlx5_1 >/etc/nccl.conf
  run -0 as alice srun -w n1 --gres=rdma:1 /scratch/show
  assert_output 'n1 unset mlx5_0:1,eth0,lo'
  mkdir -p /etc/ucx && printf '[lab]\r\nUCX_NET_DEVICES = eth0\r\n' >/etc/ucx/ucx.conf
  echo '#NCCL_IB_HCA=mlx5_1' >/etc/nccl.conf
  run -0 as alice srun -w n1 --gres=rdma:1 /scratch/show
  assert_output 'n1 =mlx5_0:1 unset'
}

@test "UCX keeps TCP" {
  on_node n1 sh -ec 'mount --mkdir -t sysfs real /var/spool/sys; ln -s /var/spool/sys/class/net /sys/class/'
  run -0 as alice srun -w n1 --gres=rdma:1 ucx_info -e -u t -P inter
  assert_output --partial tcp/eth0
}

@test "a task that Slurm confines to one adapter sees, and is told of, only that one" {
  run -0 as alice srun -w n1 -n2 --tres-per-task=gres/rdma:1 sh -c 'echo $SLURM_PROCID $(/scratch/view) $(/scratch/show)'
  assert_line --regexp '^0 channel[0-9]+ uverbs0 n1 =mlx5_0:1 mlx5_0:1,eth0,lo$'
  assert_line --regexp '^1 channel[0-9]+ uverbs1 n1 =mlx5_1:1 mlx5_1:1,eth0,lo$'
  run -0 as alice srun -w n1 -n2 --gres=rdma:2 /scratch/view
  assert_line --index 1 --regexp ' uverbs0 uverbs1$'
}

@test "enroot's all becomes the step's own adapters, and any other value stands" {
  start_job bob -w n1 --gres=rdma:1
  visible=(printenv MELLANOX_VISIBLE_DEVICES)
  MELLANOX_VISIBLE_DEVICES=all run -0 run_batch alice -w n1 --gres=rdma:1 --wrap "${visible[*]}; srun --gres=none ${visible[*]}"
  assert_output $'1\nnone'
  MELLANOX_VISIBLE_DEVICES=all run -0 run_batch alice -N2 -w n2,n3 --wrap "srun ${visible[*]} 2>/dev/null | sort"
  assert_output $'all\nnone'
  MELLANOX_VISIBLE_DEVICES=void run -0 as alice srun -w n2 --gres=rdma:2 "${visible[@]}"
  assert_output void
  run -1 as alice srun -w n2 --gres=rdma:2 "${visible[@]}"
  mkdir -p /etc/enroot/environ.d && echo MELLANOX_VISIBLE_DEVICES=all >/etc/enroot/environ.d/50-mellanox.env
  run -0 as alice srun -w n2 --gres=rdma:2 "${visible[@]}"
  assert_output 0,1
}

@test "a step with no channel turns NCCL's multi-node NVLink off, unless the user chose" {
  write_script mnnvl <<<'echo ${NCCL_MNNVL_ENABLE-unset}'
  run -0 run_batch alice -w n3 --wrap './mnnvl; srun --imex-channel=none sh -c "./mnnvl; srun --overlap --imex-channel=1 ./mnnvl"
    NCCL_MNNVL_ENABLE=2 srun --imex-channel=none ./mnnvl'
  assert_equal "$(xargs <<<"$output")" 'unset 0 unset 2'
  unload_imex_driver n3
  run -0 as alice srun -w n3 ./mnnvl
  assert_output unset
}
