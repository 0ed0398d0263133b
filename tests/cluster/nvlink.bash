# NVLink domains, with stand-ins for NVIDIA's programs. Load it after channels and hardware.
# shellcheck disable=SC2034  # the tests read these

RACK_A=aaaaaaaa-11aa-4bbb-9ccc-0123456789ab
RACK_B=bbbbbbbb-11aa-4bbb-9ccc-0123456789ab
MEMBERS=/run/nodes_config.cfg

# nvlink_cluster COUNT [SLURM_CONF_LINE...]: no node is in a clique yet.
nvlink_cluster() {
  channel_cluster "$1" NodeFeaturesPlugins=node_features/fabric "${@:2}"
  install "${BASH_SOURCE[0]%/*}"/stand-ins/nvidia-* /usr/local/bin/
  rm -rf /scratch/imex
  mkdir -p /scratch/imex /etc/nvidia-imex
  mkfifo /scratch/imex/silence
  : >/scratch/imex/events
  # The nodes share /etc and /var/log.
  printf '%s\n' "IMEX_NODE_CONFIG_FILE=$MEMBERS" LOG_FILE_NAME=/run/nvidia-imex.log IMEX_CMD_ENABLED=1 \
    SERVER_PORT=1101 >/etc/nvidia-imex/config.cfg
}

# put_in_clique UUID[.CLIQUE] NODE...
put_in_clique() {
  local node id=$1
  [[ $id == *.* ]] || id+=.1
  for node in "${@:2}"; do echo "${id/./, }" >"$(node_root "$node")/run/clique"; done
}

# set_fault NODE [FAULT]: see the stand-ins.
set_fault() { echo "${2-}" >"$(node_root "$1")/run/fault"; }

addresses_of() { getent hosts "$@" | cut -d' ' -f1; }

# The nodes on which a daemon runs.
imex_daemons() {
  local node
  for node in $(compute_nodes); do
    on_node "$node" flock --nonblock /run/nvidia-imex.lock true || echo "$node"
  done | xargs
}

install_cuda() {
  install -m 666 /dev/null /scratch/imex/imports
  [[ -e /usr/lib/libcuda.so.1 ]] ||
    gcc -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC -o /usr/lib/libcuda.so.1 "${BASH_SOURCE[0]%/*}/stand-ins/libcuda.c"
}

# start_site_daemons NODE...: as a site does with ImexDaemon=site.
start_site_daemons() {
  local node
  for node; do
    addresses_of "$@" >"$(node_root "$node")$MEMBERS"
    on_node "$node" nvidia-imex -c /etc/nvidia-imex/config.cfg 4>&-
  done
  for node; do wait_until grep -q READY "/scratch/imex/$node.state"; done
}
