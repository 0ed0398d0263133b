# The rows that need no Slurm daemon.

# alternate ROUNDS REQUEST...: each round makes every request once.
alternate() {
  local round request
  need_sides core
  for ((round = 0; round < $1; round += STRIDE)); do
    for request in "${@:2}"; do ask core "$request"; done
  done
}

# show_scaling LABEL NAME UNIT [TARGET]: the figure at 18,000 nodes, and at a tenth of those.
show_scaling() {
  show "$1" "$2-18000.core" "$3" "${4-}"
  show '  with 1,800 nodes and 18,000 jobs' "$2-1800.core" "$3"
}

row_fence() {
  heading 'The fence, on an empty cgroup'
  alternate 60 'fence_cgroup ours' 'fence_cgroup bare'
  show ours fence-ours.core us
  show 'the bare system calls' fence-bare.core us
}

row_grant() {
  heading 'Grant plus release: 18,000 nodes, 1,000 domains, 100,000 jobs, 1,000 of them completing'
  alternate 3 'grant 18000' 'grant 1800'
  show_scaling 'one-node jobs, back to back' one-node-job us '< 2'
  show_scaling 'one-node jobs, 1 ms apart' one-node-job-paced us
  show_scaling 'one-node jobs, 100 ms apart' one-node-job-rare us
  show_scaling 'jobs on all nodes' all-node-job us '< 200'
}

row_rebuild() {
  heading 'Rebuilding the pools from those jobs'
  alternate 5 'rebuild 18000' 'rebuild 1800'
  show_scaling time rebuild ms '< 100'
  show_scaling 'peak memory' rebuild-memory MiB '< 32'
  show_scaling 'time, with every job in the journal too' journal-rebuild ms
  show_scaling 'peak memory, likewise' journal-rebuild-memory MiB
}

row_probe() {
  heading 'sfabric probe on made-up adapters with 255-slot GID tables'
  alternate 21 'probe 8 0' 'probe 1 0' 'probe 8 1024' 'probe 1 102'
  show '8 adapters' probe-8-0.core ms '< 20'
  show '1 adapter' probe-1-0.core ms
  show '8 adapters and 1,024 virtual functions' probe-8-1024.core ms '< 300'
  show '1 adapter and 102 virtual functions' probe-1-102.core ms
}

row_rxe() {
  local logs=$SAMPLES/rxe name
  heading 'sfabric probe on four rxe devices, under emulation'
  need_packages_of "$RELEASE" "$CHECKOUT/tests/kernel/run"
  boot_machine "$logs" "$RELEASE" bench <<<../bench/rxe >"$logs.output"
  grep -q '^ok ' "$logs.output" || die "the virtual machine failed; see $logs.output"
  for name in sfabric ibv_devinfo; do
    sed -n "s/^# $name //p" "$logs.output" >"$SAMPLES/rxe.$name"
  done
  show 'sfabric probe' rxe.sfabric ms
  show 'ibv_devinfo -v' rxe.ibv_devinfo ms
  compare 'sfabric / ibv_devinfo' rxe.sfabric / rxe.ibv_devinfo '< 1'
}
