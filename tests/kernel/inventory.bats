# The probes against a real kernel's sysfs.
# slurm: 24.11

load helpers

setup_file() {
  add_rxe rxe0 net0 192.0.2.1/24
  add_rxe rxe1 net1
}

probe() {
  sfabric probe --json | jq -r "$1"
}

@test "the inventory agrees with ibv_devinfo and rdma link" {
  ip link set net1 down
  wait_until eval 'rdma link show rxe1/1 | grep -q "state DOWN"'
  assert_equal "$(probe '.rdma.devices[] | .name as $name | .ports[] | "\($name)/\(.number) \(.state) \(.netdev)"')" \
    "$(rdma link | awk '{ print $2, $4, $8 }')"

  ibv_devinfo -v -d rxe0 >devinfo
  assert_equal "$(probe '.rdma.devices[0].node_guid')" "$(awk '$1 == "node_guid:" { print $2 }' devinfo)"
  assert_equal "$(probe '.rdma.devices[0].ports[0].gids[] | "\(.index) \(.address) \(.roce_version)"')" \
    "$(sed -nE 's/.*GID\[ *([0-9]+)\]:\s*(::ffff:)?(.*), RoCE v(.)/\1 \3 \4/p' devinfo)"
  assert_equal "$(probe '.rdma.devices[0].ports[0] | .gid_index as $i | .gids[] | select(.index == $i) | .address')" 192.0.2.1
  assert_equal "$(probe '.rdma.devices[0].uverbs, .rdma.rdma_cm | "\(.major):\(.minor)"')" \
    "$(stat --format %Hr:%Lr /dev/infiniband/{uverbs0,rdma_cm})"

  run -0 sfabric features
  assert_output rdma_cm,rdma_soft
  run -0 sfabric check
}

@test "real virtual functions map to their card" {
  add_virtual_functions eth0 1
  add_virtual_functions eth1 2
  add_rxe card1 eth1
  wanted=()
  for function in eth0/device/virtfn0 eth1/device/virtfn{0,1}; do
    folder=/sys/class/net/$function
    add_rxe "vf${#wanted[@]}" "$(ls "$folder/net")"
    wanted+=("$(basename "$(realpath "$folder")") $(basename "$(realpath "$folder/physfn")") ${function: -1}")
  done
  assert_equal "$(probe '.rdma.devices[] | select(.physfn) | "\(.pci) \(.physfn) \(.vf_index)"')" \
    "$(printf '%s\n' "${wanted[@]}")"
  assert_equal "$(probe '[.rdma.devices[] | select(.physfn) | .physfn_device] | @json')" '[null,"card1","card1"]'
}

@test "a capture of the real sysfs gives the same answer" {
  add_render_nodes
  assert_equal "$(probe '[.drm.gpus[].vendor] | @json')" '["0x1af4",null]'
  mkdir capture
  sfabric capture | tar -C capture -xz
  assert_equal "$(sfabric probe --json --sysroot capture)" "$(sfabric probe --json)"
}

@test "taking a link down and up removes and restores the feature and the drain" {
  for device in /sys/class/infiniband/*; do
    [[ $device == */rxe0 ]] || rdma link delete "${device##*/}"
  done
  new_cluster 1
  slurm_conf NodeFeaturesPlugins=node_features/fabric
  write_conf fabric.conf SoftRdma=yes Expect=rdma_roce_v2
  start_cluster
  run -0 as alice srun -C rdma_roce_v2 true

  ip link set net0 down
  run -2 sfabric check --update --drain
  assert_equal "$(node_state n1)" drained
  assert_equal "$(node_field n1 Features | tr , '\n' | grep rdma)" rdma_cm
  run -0 node_field n1 Reason
  assert_output --partial 'sfabric: rxe0 port 1: it is DOWN (Disabled), so rdma_roce_v2 is expected but missing'

  ip link set net0 up
  wait_until sfabric check --update --drain
  run -0 as alice srun -C rdma_roce_v2 true
}
