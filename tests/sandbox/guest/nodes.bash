# Nodes made of namespaces on a bridge. They share the file system, but each has
# its own /dev, /run, /sys, /proc/devices, /proc/driver and /var/spool.
# shellcheck disable=SC2034  # the rest of the library reads these variables

PATIENCE=60 FIRST_PAUSE_MS=100

# The stand-in driver's major has no real driver behind it, so opening one of
# its nodes gives ENXIO, or EPERM where a cgroup denies it.
for IMEX_MAJOR in 240 120 121 122; do
  grep -q "^$IMEX_MAJOR " /proc/devices || break
done
export IMEX_MAJOR

# Sets ENTER_NODE to the words that run a command on a node.
prepare_enter_node() {
  [[ $1 != head ]] || return 0
  [[ -e $CLUSTER_STATE/nodes/$1/pid ]] || { echo "there is no node '$1'" >&2 && return 1; }
  local pid
  read -r pid <"$CLUSTER_STATE/nodes/$1/pid"
  ENTER_NODE=(nsenter --target "$pid" --mount --net --uts --cgroup --wdns="$PWD")
  [[ ! -d /cgroup ]] || ENTER_NODE=("$SANDBOX_LIBRARY/node" join "$CLUSTER_STATE/nodes/$1" "${ENTER_NODE[@]}")
}

# make_nodes NODE...
make_nodes() {
  local node
  if [[ ! -e $CLUSTER_STATE/real-devices ]]; then
    cat /proc/devices >"$CLUSTER_STATE/real-devices"
    ip -batch - <<<$'link add switch up type bridge\naddress add 192.0.2.1/24 dev switch'
    printf '127.0.0.1 localhost\n192.0.2.1 head\n' >/etc/hosts
  fi
  for node; do
    "$SANDBOX_LIBRARY/node" make "$CLUSTER_STATE/nodes/$node" 3>&- 4>&- || return
    system_mounts "$(<"$CLUSTER_STATE/nodes/$node/pid")" >"$CLUSTER_STATE/nodes/$node/mounts"
  done
}

remove_nodes() {
  local state
  for state in "$CLUSTER_STATE"/nodes/*; do
    [[ ! -d $state ]] || "$SANDBOX_LIBRARY/node" remove "$state" || return
  done
}

nodes_or_all() { echo "${*:-$(compute_nodes)}"; }

# load_imex_driver [--channels COUNT] [NODE...]: on all nodes if none is named.
load_imex_driver() {
  local count=2048 node state
  [[ ${1-} != --channels ]] || { count=$2 && shift 2; }
  for node in $(nodes_or_all "$@"); do
    state=$CLUSTER_STATE/nodes/$node
    mkdir -p "$state/driver/nvidia"
    printf 'ModifyDeviceFiles: 1\nImexChannelCount: %s\nCreateImexChannel0: 0\n' "$count" \
      >"$state/driver/nvidia/params"
    sed "0,/^\$/s//$IMEX_MAJOR nvidia-caps-imex-channels\n/" "$CLUSTER_STATE/real-devices" \
      >"$state/devices"
  done
}

# unload_imex_driver [NODE...]
unload_imex_driver() {
  local node
  for node in $(nodes_or_all "$@"); do
    rm -rf "$CLUSTER_STATE/nodes/$node/driver/nvidia"
    cat "$CLUSTER_STATE/real-devices" >"$CLUSTER_STATE/nodes/$node/devices"
  done
}

# Has Slurm track steps in cgroups and confine them to their GRES.
constrain_devices() {
  if [[ ! -d /cgroup ]]; then
    echo "constrain_devices needs the line '# sandbox: --cgroup-v1' in the test file" >&2
    return 1
  fi
  slurm_conf ProctrackType=proctrack/cgroup TaskPlugin=task/cgroup
  write_conf cgroup.conf CgroupPlugin=cgroup/v1 ConstrainDevices=yes
}
