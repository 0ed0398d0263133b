# What the tests of IMEX channels have in common. Load it after helpers.

CHANNELS=/dev/nvidia-caps-imex-channels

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

# What a new step of a running job finds in the folder. Further arguments are srun's.
channel_of() {
  srun --jobid="$1" --overlap -N1 -n1 "${@:2}" ls -A "$CHANNELS"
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
