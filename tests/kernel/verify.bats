# sfabric verify over software RoCE and against the real fence, and the fence around the adapters
# that follow GPUs. The GPUs are made up. Steps are slow here, so the tests run in order.
# slurm: 26.05
# timeout: 1500

load helpers
load ../cluster/channels
load ../cluster/nvlink
load ../cluster/verify

setup_file() {
  add_rxe rxe0 net0 192.0.2.1/24
  add_rxe rxe1 net1 203.0.113.1/24
  chmod 666 /dev/infiniband/{uverbs*,rdma_cm}
  cp -a /dev/infiniband/uverbs* .
  load_imex_driver
  mkdir -p driver/nvidia/gpus/0000:a{0,1}:00.0
  for gpu in 0 1; do
    echo "Device Minor: $gpu" >driver/nvidia/gpus/0000:a$gpu:00.0/information
    mknod -m 666 /dev/nvidia$gpu c 195 $gpu
  done
  mount --bind driver /proc/driver
  nvlink_cluster 1 GresTypes=gpu 'NodeName=n1 Gres=gpu:2'
  add_second_node Gres=gpu:2
  constrain_devices
  write_conf gres.conf 'Name=gpu File=/dev/nvidia[0-1]'
  write_conf fabric.conf RdmaFollows=gpu 'RdmaAdapter=rxe0 Gpu=a0:00.0' 'RdmaAdapter=rxe1 Gpu=a1:00.0'
  start_cluster
  start_second_node
}

teardown_file() {
  stop_slurmd n2
  rm /dev/nvidia[01]
}

@test "the kernel refuses a step the adapter of another GPU" {
  run -0 run_batch alice -w n1 --gpus=2 --wrap 'head -v -c 0 /scratch/uverbs*
    srun --gpus=1 sh -c "head -c 0 /scratch/uverbs*; ibv_devinfo | grep hca_id"'
  assert_line '==> /scratch/uverbs1 <=='
  refute_line --regexp 'uverbs0.*not permitted'
  assert_line --regexp 'uverbs1.*Operation not permitted'
  assert_equal "$(grep hca_id <<<"$output")" $'hca_id:\trxe0'
}

@test "both rails carry a write, and only the node with no cgroup fails the fence" {
  run -2 verify_as alice
  assert_check rdma 'passed n\[1-2\] roce rail 0 wrote [0-9.]+ Gb/s.*; roce rail 1 wrote'
  assert_check channels 'passed n\[1-2\]'
  assert_check fence 'failed n2 '
  assert_check gres-confinement 'failed n2 '
  assert_check gpu-adapters 'passed n\[1-2\]'
}

@test "a rail that loses its packets is named with its port and GID" {
  ip route delete local 203.0.113.1 dev net1 table local
  ip link set net1 arp on
  ip neighbour add 203.0.113.1 dev net1 lladdr 02:00:00:00:00:99
  run -2 verify_as alice
  assert_check rdma 'failed n\[1-2\] .*rxe1 port 1 .GID 1, 203.0.113.1.: a write from n. to n. failed: '
  refute_output --partial 'rxe0 port'
}
