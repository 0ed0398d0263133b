# The requests of a side that are about many nodes, jobs or events.

new_state() {
  rm -rf /scratch/state && mkdir /scratch/state
}

# grant NODES
grant() {
  new_state
  pool grant "$1" /scratch/state | sed "s/ /-$1 /"
}

# rebuild NODES: with every job's start in the journal, and then with no journal.
rebuild() {
  new_state
  pool save "$1" /scratch/state
  pool rebuild "$1" /scratch/state | sed "s/^/journal-/; s/ /-$1 /"
  rm /scratch/state/fabric_channels*
  pool rebuild "$1" /scratch/state | sed "s/ /-$1 /"
}

# Slurm has the nodes, and a made-up controller writes the files about their jobs.
start_large_cluster() {
  channel_cluster 1
  add_made_up_nodes 'gb[00001-18000]' Features=imex,imex_ready,rdma,rdma_ib
  start_slurmctld
  new_state
  pool history 10000000 /scratch/state
  pool serve 18000 /scratch/state &
  echo StatusDir=/scratch/state >/scratch/reader.conf
  wait_until prints 100000 sh -c "sfabric status --json --fabric-conf /scratch/reader.conf | jq '.jobs | length'"
}

query() {
  stopwatch "$1" sfabric "$@" --fabric-conf /scratch/reader.conf
}

# Eighteen daemons would take turns at two processors, so one node has one and trusts the others.
start_rack() {
  nvlink_cluster 18
  put_in_clique "$RACK_A" n{1..18}
  set_fault n18 trusting
  write_conf fabric.conf "ImexDaemon=$1"
  : >/scratch/empty.conf
  for node in n{1..17}; do on_node "$node" mount --bind /scratch/empty.conf /etc/slurm/fabric.conf; done
  start_cluster
}

rack_job() {
  local start=$EPOCHREALTIME
  srun --quiet --exclusive -N18 date +%s.%N | sort -n | awk "END { print \"first-step\", (\$1 - $start) * 1000 }"
  wait_until prints '' squeue --noheader
  [[ $KIND == rack-site ]] || grep -q 'n18 start' /scratch/imex/events
}
