# sfabric check keeps the controller's view of a node true.
# slurm: any

load helpers
load hardware

readonly HEALTHY=fast,rdma,rdma_cm,rdma_ib,rdma_ib_400g,rdma_ib_400g_x1,rdma_mellanox

setup() {
  new_cluster 1
  slurm_conf NodeFeaturesPlugins=node_features/fabric 'NodeName=n1 Features=fast' SlurmctldDebug=debug2
  write_conf fabric.conf Expect=rdma_ib
  add_adapter n1 0 ib
}

updates_received() {
  slurmctld_log | grep -c 'Processing RPC: REQUEST_UPDATE_NODE' || true
}

@test "a link's fall and return move the features and the drain" {
  start_cluster
  run -0 on_node n1 sfabric check --update --drain
  assert_output 'ok: no findings'
  assert_equal "$(updates_received)" 0

  set_port n1 mlx5_0 down
  run -2 on_node n1 sfabric check --update
  assert_line 'n1: features updated'
  has_features n1 fast,rdma_cm
  assert_equal "$(node_state n1)" idle

  run -2 on_node n1 sfabric check --update --drain --json
  assert_equal "$(jq -c '[.status, .findings[0].id, .actions]' <<<"$output")" '["critical","feature-missing",["drained"]]'
  assert_equal "$(node_state n1)" drained
  assert_equal "$(node_field n1 Reason)" 'sfabric: mlx5_0 port 1: it is DOWN (Polling), so rdma_ib is expected but missing'
  run -2 on_node n1 sfabric check --update --drain
  assert_equal "$(updates_received)" 2

  set_port n1 mlx5_0 up
  run -0 on_node n1 sfabric check --update --drain
  assert_line 'n1: resumed'
  run -0 as alice srun -C rdma_ib hostname
  has_features n1 $HEALTHY
}

@test "a link that comes up after slurmd stays published when the node registers again" {
  set_port n1 mlx5_0 down
  start_cluster
  has_features n1 fast,rdma_cm
  set_port n1 mlx5_0 up
  on_node n1 sfabric check --update
  register_again n1
  has_features n1 $HEALTHY
}

@test "an administrator's drain is neither replaced nor lifted" {
  start_cluster
  scontrol update NodeName=n1 State=DRAIN Reason='new disks'
  set_port n1 mlx5_0 down
  run -2 on_node n1 sfabric check --update --drain
  set_port n1 mlx5_0 up
  run -0 on_node n1 sfabric check --update --drain
  assert_equal "$(node_state n1): $(node_field n1 Reason)" 'drained: new disks'
}

@test "as HealthCheckProgram it drains for a wrong device node, and resumes" {
  printf '#!/bin/sh\nexec %s check --update --drain\n' "$(command -v sfabric)" >/scratch/health
  chmod +x /scratch/health
  slurm_conf HealthCheckProgram=/scratch/health HealthCheckInterval=1
  start_cluster
  on_node n1 ln -sf /dev/null /dev/infiniband/uverbs0
  wait_until prints 'sfabric: /dev/infiniband/uverbs0 is device 1:3, not 60:192' node_field n1 Reason
  on_node n1 sh -c 'cd /dev/infiniband && mknod new c 60 192 && mv new uverbs0'
  wait_until prints idle node_state n1
}

@test "it needs no node_features plugin, and can empty the lists" {
  slurm_conf NodeFeaturesPlugins= NodeName=n1
  write_conf fabric.conf ''
  start_cluster
  run -1 on_node n1 sfabric check --update
  has_features n1 ${HEALTHY#fast,}
  on_node n1 rm -r /sys/class/infiniband /sys/class/misc
  run -0 on_node n1 sfabric check --update
  has_features n1 ''
}

@test "what keeps it from checking gives status 3 and the cause" {
  start_cluster
  set_port n1 mlx5_0 down
  run -3 on_node n1 as alice sfabric check --update
  assert_line --regexp '^sfabric: cannot update the features of node n1: (Invalid user id|Access)'
  assert_line --partial 'critical: rdma_ib is expected'
  run -3 on_node n1 sfabric check --update --node n9
  assert_line --partial 'sfabric: cannot ask slurmctld about node n9'

  slurm_conf MessageTimeout=1
  stop_slurmctld
  run -3 on_node n1 sfabric check --update
  assert_line --partial 'Unable to contact slurm controller'
  run -3 on_node n1 env SLURM_CONF=/absent sfabric check --update
  assert_output 'sfabric: cannot read /absent: No such file or directory'
  echo Nonsense=1 >/scratch/slurm.conf
  run -3 on_node n1 env SLURM_CONF=/scratch/slurm.conf sfabric check
  assert_output --partial Nonsense
}

@test "sfabric works from its build tree, and colours only a terminal" {
  run -0 on_node n1 env LD_DEBUG=files /build/sfabric check
  assert_output --partial /build/plugins/client/.libs/slurm_client.so
  run -0 on_node n1 env LD_DEBUG=files sfabric check --sysroot /
  refute_output --regexp 'libslurm|slurm_client'

  # An unbuffered task writes to a terminal.
  start_cluster
  run -0 as alice srun --unbuffered env TERM=xterm sfabric check
  assert_output --partial $'\e[32mok\e[0m'
  run -0 on_node n1 env TERM=xterm sfabric check
  assert_output 'ok: no findings'
}

@test "bash completes commands, options and GRES names" {
  # shellcheck source=contrib/completion/sfabric
  source /src/contrib/completion/sfabric
  complete_words() {
    COMP_WORDS=(sfabric "$@") COMP_CWORD=$#
    _sfabric sfabric "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
  }
  assert_equal "$(complete_words ch)" 'check channels'
  assert_equal "$(complete_words check --d)" --drain
  assert_equal "$(complete_words gres r)" 'rdma render'
}
