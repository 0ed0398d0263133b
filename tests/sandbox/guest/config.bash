# The cluster's configuration, in /etc/slurm on every node.

# new_cluster COUNT: ends any earlier cluster, then makes the nodes n1 to nCOUNT
# and a plain configuration for them. It starts no Slurm daemon.
new_cluster() {
  local nodes
  mapfile -t nodes < <(seq -f 'n%g' "$1")
  stop_cluster
  # Job ids start again at 1.
  rm -rf /etc/slurm /var/lib/slurm/state /scratch/job-*.out
  mkdir -p /etc/slurm "$CLUSTER_STATE"
  install -d -o slurm -g slurm /var/lib/slurm/state
  echo "${nodes[*]}" >"$CLUSTER_STATE/compute-nodes"
  cp "$SANDBOX_LIBRARY/slurm.conf" /etc/slurm/
  printf 'NodeName=%s\n' "${nodes[@]}" >>/etc/slurm/slurm.conf
  write_conf cgroup.conf CgroupPlugin=disabled
  # 22.05 cannot turn cgroups off, but touches none with proctrack/linuxproc.
  slurm_has optional_cgroups || write_conf cgroup.conf CgroupPlugin=cgroup/v1
  make_nodes "${nodes[@]}"
}

compute_nodes() {
  cat "$CLUSTER_STATE/compute-nodes"
}

# slurm_conf LINE...: each line takes the place of the one with the same key, or
# is added. `Key=` removes a key. For nodes and partitions the name is the key.
slurm_conf() {
  local line
  for line; do
    LINE=$line awk '
      function key(text) {
        text = tolower(text)
        sub(text ~ /^(nodename|nodeset|partitionname|slurmctldhost|include)/ ? " +[a-z]+=.*" : "=.*", "", text)
        return text
      }
      function put() { if (!done && line !~ /^[A-Za-z]+=$/) print line; done = 1 }
      BEGIN { line = ENVIRON["LINE"] }
      key($0) == key(line) { put(); next }
      { print }
      END { put() }' /etc/slurm/slurm.conf >/etc/slurm/.slurm.conf
    mv /etc/slurm/.slurm.conf /etc/slurm/slurm.conf
  done
}

# write_conf NAME [LINE...]: writes a file beside slurm.conf, from standard input
# if there are no lines.
write_conf() {
  if (($# > 1)); then printf '%s\n' "${@:2}"; else cat; fi >"/etc/slurm/$1"
}

# Turns on the IMEX channels as the README advises.
use_fabric() {
  slurm_conf SwitchType=switch/fabric PrologFlags=Contain
  write_conf plugstack.conf 'required spank_fabric.so'
}

# Gives each job a private /tmp with the release's tmpfs namespace plugin.
# use_job_tmpfs [LINE...] adds the lines to that plugin's configuration.
use_job_tmpfs() {
  if slurm_has namespace_plugins; then
    slurm_conf NamespaceType=namespace/tmpfs
  else
    slurm_conf JobContainerType=job_container/tmpfs
  fi
  slurm_conf PrologFlags=Contain
  write_conf job_container.conf 'AutoBasePath=true' "BasePath=/var/spool/namespaces $*"
}

# add_made_up_nodes HOSTLIST [SETTING...]: nodes with no slurmd. They are cloud
# nodes that never finish booting, so a job there stays CONFIGURING until it is
# cancelled, and runs no step.
add_made_up_nodes() {
  slurm_conf ResumeProgram=/bin/true SuspendProgram=/bin/true ResumeTimeout=36000 SuspendTime=36000 \
    ResumeRate=0 "NodeName=$1 State=CLOUD ${*:2}"
}

# Adds a second controller, on a host called "backup". A client that meets it on
# standby sleeps for half of SlurmctldTimeout.
add_backup_controller() {
  make_nodes backup && slurm_conf SlurmctldHost=backup SlurmctldTimeout=10
}
