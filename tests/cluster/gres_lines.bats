# Slurm accepts the lines of sfabric gres, and counts and confines by them.
# slurm: step_plugins
# sandbox: --cgroup-v1

load helpers
load hardware

# Pools the lines of the given nodes in one gres.conf.
use_gres_lines() {
  local node
  for node; do on_node "$node" sfabric gres; done | write_conf gres.conf.new
  mv /etc/slurm/gres.conf{.new,}
  mapfile -t values < <(sed -n 's/^# slurm.conf: //p' /etc/slurm/gres.conf)
  slurm_conf GresTypes=rdma,dsa,iaa,render "${values[@]}"
}

@test "pooled lines of different nodes are accepted, and check sees them go stale" {
  new_cluster 2
  slurm_conf NodeFeaturesPlugins=node_features/fabric
  write_conf plugstack.conf 'required spank_fabric.so'
  write_conf fabric.conf 'Gres=dsa Shares=3' 'Gres=rdma Shares=2'
  add_adapter n1 0 ib
  add_adapter n1 1 roce
  add_work_queue n1 0 shared
  add_work_queue n1 1 dedicated
  add_render_node n2 128
  use_gres_lines n1 n2
  start_cluster

  assert_equal "$(node_state n1,n2)" idle
  assert_equal "$(node_field n1 Gres)" rdma:ib:2,rdma:roce:2,dsa:shared:3,dsa:dedicated:1
  run -0 as alice srun --gres=render:intel:1 hostname
  assert_output n2
  run -0 on_node n1 sfabric check

  add_render_node n2 129
  run -1 on_node n2 sfabric check
  assert_line 'warning: gres.conf no longer matches the hardware: renderD129 is not listed'
}

# Without the SPANK plugin the step sees the host's nodes, so only Slurm's cgroup is at work.
@test "a file named twice gives shares, each confined to its own device" {
  new_cluster 1
  constrain_devices
  write_conf fabric.conf 'Gres=render Shares=2'
  add_render_node n1 128
  add_render_node n1 129
  on_node n1 cp -a /dev/dri /dev/copies
  use_gres_lines n1
  start_cluster

  jobs=()
  for _ in 1 2 3 4; do jobs+=("$(start_job alice --gres=render:1)"); done
  fifth=$(submit bob --gres=render:1 --wrap true)
  opened=()
  for job in "${jobs[@]}"; do
    run -1 as alice srun --jobid="$job" cat /dev/copies/renderD128 /dev/copies/renderD129
    assert_equal "$(grep -c 'Operation not permitted' <<<"$output")" 1
    opened+=("$(grep -o 'renderD...: No such device' <<<"$output")")
  done
  assert_equal "$(printf '%.10s\n' "${opened[@]}" | sort | xargs)" 'renderD128 renderD128 renderD129 renderD129'
  assert_equal "$(job_state "$fifth")" PENDING
  run -1 as bob srun cat /dev/copies/renderD128 /dev/copies/renderD129
  assert_equal "$(grep -c 'Operation not permitted' <<<"$output")" 2
}

# Two packages of two NUMA nodes of two cores of two threads, as sysfs shows them. The GPU is on the
# second node.
make_machine() {
  local cpu
  add_render_node n1 128
  rm -rf /scratch/machine && mkdir /scratch/machine
  on_node n1 sfabric capture | tar -C /scratch/machine -xz
  cd /scratch/machine/sys || return
  rm -r devices/system
  for cpu in {0..15}; do
    put "devices/system/cpu/cpu$cpu/topology" "physical_package_id=$((cpu / 8))" "core_id=$((cpu / 2))"
    put "devices/system/node/node$((cpu / 4))" "cpulist=$((cpu / 4 * 4))-$((cpu / 4 * 4 + 3))"
  done
  put bus/pci/devices/0000:80:00.0 local_cpulist=4-7
  cd /scratch || return
}

# assert_registers GRES_AS_SHOWN SETTING...: slurmd has hwloc make up the same machine.
assert_registers() {
  new_cluster 1
  make_machine
  sed -i 's/^NodeName=DEFAULT.*/NodeName=DEFAULT Gres=render:intel:1/' /etc/slurm/slurm.conf
  slurm_conf SlurmdParameters= GresTypes=render "${@:2}"
  SLURM_CONF=/etc/slurm/slurm.conf sfabric gres --sysroot /scratch/machine --node n1 >gres.conf
  mv gres.conf /etc/slurm/
  unset HWLOC_COMPONENTS # with it, hwloc ignores the next variable
  HWLOC_SYNTHETIC='package:2 group:2 [numa] core:2 pu:2' start_cluster
  assert_equal "${*:2}: $(node_state n1) $(node_field n1 Gres)" "${*:2}: idle render:intel:1$1"
}

@test "a real slurmd registers with our Cores=, however slurm.conf describes the node" {
  packages='CoresPerSocket=4 ThreadsPerCore=2' numa='Sockets=4 CoresPerSocket=2 ThreadsPerCore=2'
  assert_registers '(S:0)' "NodeName=n1 Sockets=2 $packages"
  assert_registers '(S:0)' "NodeName=n1 Boards=2 SocketsPerBoard=1 $packages"
  assert_registers '(S:0)' "NodeName=n1 CPUs=16 $packages"
  assert_registers '(S:0)' "NodeName=DEFAULT Sockets=2 $packages Gres=render:intel:1" 'NodeName=n1 CPUs=8'
  assert_registers '' 'NodeName=n1 CPUs=16'
  assert_registers '' 'NodeName=n1 Sockets=2 CoresPerSocket=8'
  assert_registers '' "NodeName=n1 $numa"
  assert_registers '' "NodeName=n1 $numa" SlurmdParameters=config_overrides
  assert_registers '(S:1)' "NodeName=n1 $numa" SlurmdParameters=numa_node_as_socket
  ! slurm_has node_parameters || assert_registers '(S:1)' "NodeName=n1 $numa Parameters=numa_node_as_socket"
}

@test "an Include in a subfolder finds the file that Slurm finds" {
  new_cluster 1
  add_render_node n1 128
  add_render_node n1 129
  mkdir /etc/slurm/gres.d
  write_conf gres.conf 'Include gres.d/all.conf'
  write_conf gres.d/all.conf 'Include gres.d/gpus.conf'
  write_conf gres.d/gpus.conf 'Name=gpu File=/dev/dri/renderD128'
  on_node n1 sfabric gres >ours && cat ours >>/etc/slurm/gres.conf
  slurm_conf GresTypes=gpu,render 'NodeName=n1 Gres=gpu:1,render:intel:1'
  start_cluster
  assert_equal "$(node_state n1) $(grep -o 'File=.*' ours)" 'idle File=/dev/dri/renderD129'

  chmod 600 /etc/slurm/gres.d/gpus.conf
  run -1 on_node n1 as alice sfabric gres
  assert_output --partial 'gres.d/gpus.conf: Permission denied'
  run -1 on_node n1 as alice sfabric check
  assert_output --partial 'gres.d/gpus.conf: Permission denied'
}
