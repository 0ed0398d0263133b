# The rows that run on real Slurm daemons.

SIDES='peer twin floor hollow ours peer-gres floor-gres hollow-gres ours-gres'

# show_sides NAME UNIT [TARGET TARGET_WITH_GRES]
show_sides() {
  local side
  for side in $SIDES; do show "$side" "$1.$side" "$2"; done
  compare 'twin / peer' "$1.twin" / "$1.peer"
  compare 'floor / peer' "$1.floor" / "$1.peer"
  compare 'hollow / peer' "$1.hollow" / "$1.peer"
  compare 'ours / peer' "$1.ours" / "$1.peer" "${3-}"
  compare 'with four GRES: floor / peer' "$1.floor-gres" / "$1.peer-gres"
  compare 'with four GRES: hollow / peer' "$1.hollow-gres" / "$1.peer-gres"
  compare 'with four GRES: ours / peer' "$1.ours-gres" / "$1.peer-gres" "${4-}"
}

row_step() {
  heading 'srun true in an allocation'
  take_turns 300 "$SIDES" step step 1
  show_sides step ms '<= 1.02' '<= 1.03'
}

row_tasks() {
  heading 'The same with 64 tasks'
  take_turns 50 "$SIDES" step tasks 64
  show_sides tasks ms '<= 1.05' '<= 1.05'
}

row_mounts() {
  heading 'The same with one task and 2,048 more mounts on the node'
  take_turns 1 "$SIDES" add_2048_mounts
  take_turns 100 "$SIDES" step mounts 1
  take_turns 1 "$SIDES" remove_mounts
  show_sides mounts ms '<= 1.05' '<= 1.05'
}

row_memory() {
  heading "slurmstepd's resident memory"
  take_turns 20 'peer-gres ours-gres' stepd_memory
  show peer stepd-memory.peer-gres MiB
  show ours stepd-memory.ours-gres MiB
  compare 'ours - peer' stepd-memory.ours-gres - stepd-memory.peer-gres '< 2'
}

row_code() {
  local kind kinds=(timed-ours{,-rdma,-gres})
  heading 'Time in our code for a step of one task'
  take_turns 100 "${kinds[*]}" step_calls
  stop_sides "${kinds[@]}"
  for kind in "${kinds[@]}"; do
    show "${kind#timed-}: our code" "code.$kind" us '< 1000'
    show '  of that, in the task' "per-task.$kind" us
    show '  loading' "loading.$kind" us
  done
  compare 'an adapter by its GPU - by a GRES, in us' code.timed-ours - code.timed-ours-rdma '< 100'
}

row_jobs() {
  local side usage half round asking
  heading '1,200 short jobs on each side, 40 at a time'
  take_turns 1 "$SIDES" end_allocation
  for ((half = 0; half < 2; half += STRIDE)); do
    take_turns 15 "$SIDES" short_jobs 40
    # Until both daemons may forget those jobs.
    sleep $((12 / STRIDE))
    take_turns 1 'peer-gres ours-gres' daemon_usage
  done
  # All at once, so that changes in the machine's speed cancel.
  for ((round = 0; round < 20; round += STRIDE)); do
    asking=()
    for side in $SIDES; do
      ask "$side" job_cost 30 &
      asking+=($!)
    done
    wait "${asking[@]}"
  done
  # shellcheck disable=SC2086  # a list of words
  stop_sides $SIDES
  show_sides throughput jobs/s '>= 0.98' '>= 0.97'
  heading "The same by slurmstepd's processor time"
  show_sides node-throughput jobs/s
  compare "by slurmctld's processor time: ours / peer" controller-throughput.ours / controller-throughput.peer
  echo '  After each 600:'
  for usage in {slurmctld,slurmd}-{allocated-KiB,resident-KiB,descriptors}; do
    for side in peer-gres ours-gres; do
      printf '  %-36s%s\n' "$usage, $side" "$(xargs printf ' %6d' <"$SAMPLES/$usage.$side")"
    done
  done
}

row_daemon() {
  heading 'How long a node holds a job on 18 nodes for its IMEX daemon'
  take_turns 15 rack rack_job
  stop_sides rack
  show 'with the stand-ins, which are ready at once' daemon.rack ms '< 200'
}

row_status() {
  heading '1,000 domains, 18,000 nodes, 100,000 jobs and ten million events'
  take_turns 11 large query status
  take_turns 5 large query history --channel=17 --since=2000-01-01
  stop_sides large
  show 'sfabric status' status.large ms '< 200'
  show 'sfabric history --channel' history.large ms '< 2000'
  show '  its peak memory' history-memory.large MiB '< 95'
}
