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

@test "Slurm accepts the cores of a two-socket machine" {
  new_cluster 1
  add_render_node n1 128
  mkdir /scratch/machine
  on_node n1 sfabric capture | tar -C /scratch/machine -xz
  rm -r /scratch/machine/sys/devices/system
  for cpu in {0..7}; do
    put "/scratch/machine/sys/devices/system/cpu/cpu$cpu/topology" "physical_package_id=$((cpu % 2))" "core_id=$cpu"
  done
  put /scratch/machine/sys/bus/pci/devices/0000:80:00.0 local_cpulist=1,3,5,7
  SLURM_CONF=/scratch/slurm.conf sfabric gres --sysroot /scratch/machine --node n1 | write_conf gres.conf
  slurm_conf GresTypes=render 'NodeName=n1 Sockets=2 CoresPerSocket=4 Gres=render:intel:1'
  start_cluster
  assert_equal "$(node_state n1) $(node_field n1 Gres)" 'idle render:intel:1(S:1)'
}
