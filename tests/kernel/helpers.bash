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

# add_second_node [SETTING...]: n2 is this machine again, with its own /run, so no systemd, and with
# no cgroups. Call start_second_node after start_cluster, and stop_slurmd n2 at the end.
add_second_node() {
  slurm_conf "NodeName=n2 Port=6819 $*" DebugFlags=NO_CONF_HASH
  ip address replace 198.51.100.2/32 dev lo
  printf '127.0.0.1 localhost\n198.51.100.1 n1\n198.51.100.2 n2\n' >/etc/hosts
}

start_second_node() {
  cp -r /etc/slurm /etc/slurm-n2
  sed -i '/^ProctrackType/s/cgroup/linuxproc/; /^TaskPlugin/d' /etc/slurm-n2/slurm.conf
  echo CgroupPlugin=disabled >/etc/slurm-n2/cgroup.conf
  SLURM_CONF=/etc/slurm-n2/slurm.conf unshare --mount --uts sh -ec 'hostname n2
    mount -t tmpfs -o mode=755 run /run; mount -t tmpfs spool /var/spool/slurmd
    exec "$@"' sh "$SANDBOX_LIBRARY/launch" "$CLUSTER_STATE/slurmd-n2" slurmd -D 3>&- 4>&-
  wait_until prints idle node_state n2
}
