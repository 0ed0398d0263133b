# The rows that run on real Slurm daemons.

STEP_SIDES='none in-tree channels all'

# show_steps NAME TARGET
show_steps() {
  local side
  for side in $STEP_SIDES; do show "$side" "$1.$side" ms; done
  compare 'channels / in-tree' "$1.channels" / "$1.in-tree"
  compare 'all / in-tree' "$1.all" / "$1.in-tree" "$2"
}

row_step() {
  heading 'srun true in an allocation'
  take_turns 1000 "$STEP_SIDES" step step 1
  show_steps step '<= 1.02'
}

row_tasks() {
  heading 'The same with 64 tasks'
  take_turns 100 "$STEP_SIDES" step tasks 64
  show_steps tasks '<= 1.05'
}

row_mounts() {
  heading 'The same with one task and 2,048 more mounts on the node'
  take_turns 1 "$STEP_SIDES" add_2048_mounts
  take_turns 300 "$STEP_SIDES" step mounts 1
  take_turns 1 "$STEP_SIDES" remove_mounts
  show_steps mounts '<= 1.05'
}

row_memory() {
  heading "slurmstepd's resident memory"
  take_turns 20 'in-tree all' stepd_memory
  show in-tree stepd-memory.in-tree MiB
  show all stepd-memory.all MiB
  compare 'all - in-tree' stepd-memory.all - stepd-memory.in-tree '< 2'
}

row_code() {
  local kind
  heading 'Time in our code for a step of one task'
  take_turns 100 'timed-channels timed-all' step_calls
  stop_sides timed-channels timed-all
  for kind in channels all; do
    show "$kind: calls into the core" "calls.timed-$kind" us
    show "  in Slurm's spank_setenv" "setenv.timed-$kind" us
    show '  in our code' "code.timed-$kind" us '< 1000'
    show '  in our code, in the task' "per-task.timed-$kind" us
    show "$kind: the bare system calls" "bare-view.timed-$kind" us
    show "$kind: loading" "loading.timed-$kind" us
  done
}

# show_throughput LABEL NAME
show_throughput() {
  local side
  for side in in-tree all; do show "$1: $side" "$2.$side" jobs/s; done
  compare 'all / in-tree' "$2.all" / "$2.in-tree" '>= 0.98'
}

row_jobs() {
  local side usage quarter
  heading '2,000 short jobs on each side, 50 at a time'
  take_turns 1 'in-tree all' end_allocation
  for ((quarter = 0; quarter < 4; quarter += STRIDE)); do
    take_turns 10 'in-tree all' short_jobs 50
    # Until both daemons may forget those jobs.
    sleep $((12 / STRIDE))
    take_turns 1 'in-tree all' daemon_usage
  done
  stop_sides in-tree all
  show_throughput 'end to end' throughput
  show_throughput "by slurmctld's processor time" controller-throughput
  echo '  After each 500:'
  for usage in {slurmctld,slurmd}-{allocated-KiB,resident-KiB,descriptors}; do
    for side in in-tree all; do
      printf '  %-36s%s\n' "$usage, $side" "$(xargs printf ' %6d' <"$SAMPLES/$usage.$side")"
    done
  done
}
