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
  write_conf fabric.conf ImexDaemon=job
  : >/scratch/empty.conf
  for node in n{1..17}; do on_node "$node" mount --bind /scratch/empty.conf /etc/slurm/fabric.conf; done
  LD_PRELOAD=/build/tests/bench/call_timer.so start_cluster
}

# The longest call into the core is the one in which the extern step waits for the daemon. srun
# would hide it, since it asks only once a second whether the nodes are ready.
rack_job() {
  install -m 666 /dev/null /scratch/calls
  srun --quiet --exclusive -N18 true
  wait_until prints '' squeue --noheader
  grep -q 'n18 start' /scratch/imex/events
  sort -gk3 /scratch/calls | awk 'END { print "daemon", $3 / 1000 }'
}
