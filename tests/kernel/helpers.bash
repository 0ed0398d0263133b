# Every kernel test starts with `load helpers`: the functions of the cluster
# tests, and these, which add real devices. No udev runs.

# shellcheck source=tests/sandbox/test-helpers.bash
source "${BASH_SOURCE[0]%/*}/../sandbox/test-helpers.bash"

# add_rxe NAME INTERFACE [ADDRESS/PREFIX]: a software RoCE device on the
# interface, which is made as a dummy link if it does not exist.
add_rxe() {
  modprobe --all rdma_rxe rdma_ucm
  [[ -e /sys/class/net/$2 ]] || { modprobe dummy numdummies=0 && ip link add "$2" type dummy; }
  ip link set "$2" up
  [[ -z ${3-} ]] || ip address add "$3" dev "$2"
  rdma link add "$1" type rxe netdev "$2"
}

# add_virtual_functions eth0|eth1 COUNT: on one of two emulated Intel 82576 cards.
add_virtual_functions() {
  modprobe --all igb igbvf
  ip link set "$1" up
  echo "$2" >"/sys/class/net/$1/device/sriov_numvfs"
}

# Adds renderD128 for a virtio GPU on the PCI bus, and renderD129 for vgem.
add_render_nodes() {
  modprobe --all virtio_gpu vgem
}

# Adds ib0, a stand-in with InfiniBand's link type and a settable 20-byte address.
add_ipoib_interface() {
  insmod /stand-ins/ipoib_stand_in.ko
}
