# Nodes publish what they have, and jobs are scheduled by it.
# slurm: any

load helpers
load hardware

readonly IB=rdma,rdma_cm,rdma_ib,rdma_ib_400g,rdma_ib_400g_x2,rdma_mellanox
readonly ROCE=rdma,rdma_cm,rdma_mellanox,rdma_roce,rdma_roce_100g,rdma_roce_100g_x1,rdma_roce_v2

# n1 has two InfiniBand adapters, n2 one for RoCE, and n3 none.
new_fabric_cluster() {
  new_cluster 3
  slurm_conf NodeFeaturesPlugins=node_features/fabric \
    'NodeName=n1 Features=fast,drmaa,rdma_ib_100g' 'NodeName=n3 Features=rdma'
  add_adapter n1 0 ib
  add_adapter n1 1 ib
  add_adapter n2 0 roce 100
}

@test "jobs land on the node that has the feature" {
  new_fabric_cluster
  start_cluster
  has_features n1 "fast,drmaa,$IB"
  has_features n2 "$ROCE"
  has_features n3 ''

  run -0 as alice srun -C rdma_roce_v2 hostname
  assert_output n2
  run -0 as alice srun -C 'rdma_ib_400g_x2&fast' hostname
  assert_output n1
  run -1 as alice srun -C rdma_ib_100g hostname
  assert_output --regexp 'Invalid feature|configuration is not available'

  run -0 on_node n1 sfabric features --conf
  assert_output "NodeName=n1 Features=$IB"
  run -0 on_node n1 sfabric check
  refute logged n1 'slurm-fabric:.*(cure|missing)|error: slurm-fabric'
}

@test "features are back after the controller restarts or reconfigures" {
  new_fabric_cluster
  start_cluster
  restart_slurmctld
  wait_until has_features n1 "fast,drmaa,$IB"
  reconfigure
  wait_until has_features n1 "fast,drmaa,$IB"
  wait_until has_features n2 "$ROCE"
  run -0 as alice srun -C rdma_roce hostname
  assert_output n2
}

@test "a restarted slurmd drops what its node has lost, and logs why" {
  new_fabric_cluster
  write_conf fabric.conf 'Expect=rdma_roce Nodes=n2'
  start_cluster
  set_port n2 mlx5_0 down
  restart_slurmd n2
  wait_until has_features n2 rdma_cm
  logged n2 'error: slurm-fabric: rdma_roce is expected but missing \(mlx5_0 port 1: it is DOWN'
  logged n2 'warning: slurm-fabric: mlx5_0 port 1 is not active'
}

@test "it works beside node_features/helpers in either order, and causes no reboot" {
  printf '#!/bin/sh\necho mode_a\n' >/scratch/mode
  printf '#!/bin/sh\ntouch /scratch/rebooted\n' >/scratch/reboot
  chmod +x /scratch/mode /scratch/reboot
  for plugins in fabric,node_features/helpers helpers,node_features/fabric; do
    new_fabric_cluster
    slurm_conf "NodeFeaturesPlugins=node_features/$plugins" RebootProgram=/scratch/reboot
    write_conf helpers.conf 'Feature=mode_'{a,b}' Helper=/scratch/mode'
    start_cluster
    has_features n1 "fast,drmaa,mode_a,mode_b,$IB" "fast,drmaa,mode_a,$IB"
    has_features n3 mode_a,mode_b mode_a
    run -0 as alice srun -C 'rdma_roce&mode_a' hostname
    assert_output n2

    set_port n2 mlx5_0 down
    on_node n2 sfabric check --update
    register_again n2
    has_features n2 mode_a,mode_b,rdma_cm mode_a,rdma_cm
    refute [ -e /scratch/rebooted ]
  done

  as alice sbatch -C 'rdma_ib&mode_b' --wrap true
  wait_until test -e /scratch/rebooted
}

@test "static lines need no plugin" {
  new_cluster 2
  add_adapter n2 0 roce 100
  run -1 on_node n2 sfabric check
  assert_output --partial "features are not published"
  slurm_conf "$(on_node n2 sfabric features --conf)"
  start_cluster
  run -0 as alice srun -C rdma_roce_v2 hostname
  assert_output n2
  run -0 on_node n2 sfabric check
}

@test "NVIDIA's programs are asked once, and one that hangs does not keep slurmd down" {
  new_cluster 1
  slurm_conf NodeFeaturesPlugins=node_features/fabric
  if slurm_has step_plugins; then use_fabric; fi
  load_imex_driver
  uuid=7c5f3a0e-11aa-4bbb-9ccc-0123456789ab
  printf '#!/bin/sh\necho >>/scratch/asked\necho %s, 7\n' $uuid >/usr/local/bin/nvidia-smi
  printf '#!/bin/sh\nexec sleep 600\n' >/usr/local/bin/nvidia-imex-ctl
  chmod +x /usr/local/bin/nvidia-{smi,imex-ctl}
  start_cluster
  has_features n1 "imex,imex_clique_$uuid.7"
  logged n1 'nvidia-imex-ctl did not answer within'
  run -0 as alice srun -C "imex_clique_$uuid.7" hostname
  assert_equal "$(wc -l </scratch/asked)" 1

  printf '#!/bin/sh\necho READY\n' >/usr/local/bin/nvidia-imex-ctl
  run -0 on_node n1 sfabric features
  assert_output "imex,imex_clique_$uuid.7,imex_ready"
  rm /usr/local/bin/nvidia-{smi,imex-ctl}
}
