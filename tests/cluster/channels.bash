# What the tests of IMEX channels have in common. Load it after helpers.

CHANNELS=/dev/nvidia-caps-imex-channels
PATH=${BASH_SOURCE[0]%/*}/quiet:$PATH

# A cluster of N nodes with the driver. Further arguments are slurm.conf settings.
channel_cluster() {
  new_cluster "$1"
  use_fabric
  load_imex_driver
  (($# == 1)) || slurm_conf "${@:2}"
}

# A script that prints everything in the channel folder, then the two variables.
write_show() {
  cat >/scratch/show <<EOF2
#!/bin/sh
echo "[\$(ls -A $CHANNELS | xargs)] \${SLURM_IMEX_CHANNEL-unset} \${NVIDIA_IMEX_CHANNELS-unset}"
EOF2
  chmod 755 /scratch/show
}

node_has_answered() {
  ! scontrol show node "$1" | grep -E 'SlurmdStartTime=None|NOT_RESPONDING|State=UNKNOWN'
}

# What a new step of a running job finds in the folder. Further arguments are srun's.
channel_of() {
  # After a controller restart, a step that comes before its node has answered waits two minutes.
  wait_until node_has_answered "$(job_field "$1" BatchHost)"
  as "$(job_field "$1" UserName)" srun --jobid="$1" --overlap -N1 -n1 "${@:2}" ls -A "$CHANNELS"
}

# Prints what a batch script wrote once its job has ended.
run_batch() {
  local job
  job=$(submit "$@")
  wait_until job_has_ended "$job"
  job_output "$job"
}

job_has_ended() { [[ $(job_state "$1") =~ ^(COMPLETED|FAILED|CANCELLED|NODE_FAIL)$ ]]; }

end_job() {
  scancel "$@"
  local job
  for job; do wait_until job_has_ended "$job"; done
}

refute_drained() {
  run -0 sinfo --noheader --list-reasons
  assert_output ''
}

refute_errors_logged() {
  local node
  run -1 grep 'error: ' <(slurmctld_log | grep -i 'fabric\|switch'; for node; do slurmd_log "$node"; done)
}

# A pool of N channels whose numbers are reused at once, so that a wrong release shows.
small_pool() {
  slurm_conf "SwitchParameters=imex_channel_count=$(($1 + 1))" DebugFlags=Switch
  write_conf fabric.conf ImexReuseDelay=0 "${@:2}"
}

# The channel that a new job gets. It has ended when this returns. Arguments are sbatch's.
next_channel() {
  run_batch bob "$@" --wrap "ls -A $CHANNELS"
}

# Whether one job can have N channels at once.
channels_are_free() {
  as bob srun --job-name=all-channels --immediate=1 --network="imex-channels=$1" --imex-channel="$1" \
    ls "$CHANNELS" | grep -q channel
}

# Slurm writes its state a few seconds after a change.
wait_until_saved() {
  touch /scratch/before-save
  scontrol update JobId="$1" Comment="$RANDOM"
  wait_until test /var/lib/slurm/state/job_state -nt /scratch/before-save
}

# Starts a job that outlasts scancel until /scratch/let-go exists, and prints its id.
start_stubborn_job() {
  local job
  rm -f /scratch/let-go
  job=$(submit "$@" --wrap 'trap "" TERM; echo started
    until [ -e /scratch/let-go ]; do sleep 0.1; done')
  wait_until grep -q started "/scratch/job-$job.out" && echo "$job"
}

# Slurm delays a requeued job by two minutes, so that its old credentials have expired.
hurry_requeued() {
  wait_for_job "$1" PENDING
  sleep 1
  scontrol update JobId="$1" StartTime=now
}

# use_namespace_linux FLAG[,FLAG...], from 25.11
use_namespace_linux() {
  # The job gets a new /proc, which lacks the stand-in's line in /proc/devices.
  slurm_conf NamespaceType=namespace/linux "SwitchParameters=imex_dev_major=$IMEX_MAJOR"
  write_conf namespace.yaml 'defaults:' '  auto_base_path: true' \
    '  base_path: /var/spool/namespaces' "  clone_ns_flags: [$1]"
}
