# The kernel tier's one node, n1, which is the virtual machine itself and also
# runs the controller. It takes the place of tests/sandbox/guest/nodes.bash.
# shellcheck disable=SC2034  # the sandbox library reads these variables

PATIENCE=180 FIRST_PAUSE_MS=700
# Linux sets this number aside for local use.
export IMEX_MAJOR=120
SLURM_CGROUP=/sys/fs/cgroup/system.slice

prepare_enter_node() {
  [[ $1 == head || $1 == n1 ]] || { echo "the kernel tier has one node, n1" >&2 && return 1; }
}

make_nodes() {
  prepare_enter_node "$*" || return
  echo n1 >/proc/sys/kernel/hostname
  echo '127.0.0.1 localhost n1' >/etc/hosts
  mount --make-rshared /
  mkdir -p /var/spool/slurmd "$SLURM_CGROUP" "$CLUSTER_STATE/nodes/n1"
  pgrep --newest --exact reaper >"$CLUSTER_STATE/nodes/n1/pid"
  system_mounts self >"$CLUSTER_STATE/nodes/n1/mounts"
  sed -i 's/^SlurmctldHost=.*/SlurmctldHost=n1/' /etc/slurm/slurm.conf
  slurm_conf MessageTimeout=60 BatchStartTimeout=60 \
    ProctrackType=proctrack/cgroup TaskPlugin=task/cgroup
  write_conf cgroup.conf CgroupPlugin=cgroup/v2 IgnoreSystemd=yes
}

remove_nodes() {
  [[ -d $CLUSTER_STATE/nodes/n1 ]] || return 0
  kill_slurmd n1
  echo 1 >"$SLURM_CGROUP/cgroup.kill"
  wait_until find "$SLURM_CGROUP" -depth -type d -delete
  rm -rf "$CLUSTER_STATE/nodes/n1" /var/spool/slurmd /run/slurm-fabric
}

constrain_devices() {
  echo ConstrainDevices=yes >>/etc/slurm/cgroup.conf
}

# load_imex_driver [--channels COUNT]
load_imex_driver() {
  local count=2048
  [[ ${1-} != --channels ]] || count=$2
  unload_imex_driver
  insmod /stand-ins/imex_stand_in.ko "major=$IMEX_MAJOR" "count=$count"
}

unload_imex_driver() {
  [[ ! -d /sys/module/imex_stand_in ]] || rmmod imex_stand_in
}
