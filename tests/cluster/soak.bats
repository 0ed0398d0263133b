# 500 short jobs on a pool of 8 while daemons are killed. No two ever have one channel.
# slurm: step_plugins
# timeout: 1200

load helpers
load channels

# Each run of a job names itself, since a crash makes Slurm repeat ids. Each of its steps
# records what it saw at its start and at its end.
write_job_scripts() {
  cat >record <<'EOF2'
#!/bin/bash
seen=(/dev/nvidia-caps-imex-channels/*)
for pause in 0.1 0; do
  echo "${seen[*]##*/} $RUN ${EPOCHREALTIME/./}" >>/scratch/records
  [[ $pause == 0 ]] || sleep "$pause"
done
EOF2
  cat >job <<'EOF2'
#!/bin/bash
export RUN=$SLURM_JOB_ID-$EPOCHREALTIME
/scratch/record
case $1 in
  step) srun /scratch/record ;;
  second-channel) srun --imex-channel=2 /scratch/record ;;
  components) srun --het-group=1 /scratch/record ;;
  cancelled) trap '' TERM && scancel "$SLURM_JOB_ID" && /scratch/record ;;
esac
EOF2
  chmod +x record job
  install -m 666 /dev/null records
}

# Before 25.11 only a licence can hold a job back.
submit_wave() {
  local one=() two=()
  slurm_has waiting_for_channels || { one=(-L imex:1) && two=(-L imex:2); }
  local quiet=(--output=/dev/null --time=1)
  submit alice "${quiet[@]}" "${one[@]}" --array=1-32 job plain
  submit bob "${quiet[@]}" "${one[@]}" --array=1-8 -N2 job step
  submit alice "${quiet[@]}" "${two[@]}" --array=1-6 --network=imex-channels=2 job second-channel
  submit bob "${quiet[@]}" "${one[@]}" --array=1-4 job cancelled
  submit bob "${quiet[@]}" "${one[@]}" -n1 : -n1 job components
}

# These faults are meant to strike while steps end.
let_steps_report() { true; }

runs_recorded() { cut -d' ' -f2 records | sort -u | wc -l; }
few_jobs_remain() { (($(squeue --noheader --array | wc -l) < 8)); }
has_more_runs_than() { (($(runs_recorded) > $1)); }

# Prints each pair of runs whose times on one channel overlap.
overlaps() {
  sort -k1,1 -k3,3n records | awk '
    NF != 3 || $1 !~ /^channel[1-8]$/ { print "bad record:", $0 }
    $1 == channel && $2 != run && ($1, $2) in seen { print $1 ":", $2, "overlaps", run }
    { channel = $1; run = $2; seen[$1, $2] }'
}

@test "no two jobs' records overlap, and at the end the whole pool is free" {
  channel_cluster 3 Licenses=imex:8 KillWait=2
  small_pool 8
  start_cluster
  write_job_scripts
  faults=('kill_slurmd n1; start_slurmd n1' restart_slurmctld 'restart_slurmd n2' reconfigure
    'kill_slurmctld; start_slurmctld' 'kill_slurmd n3; start_slurmd n3' true restart_slurmctld)
  for ((wave = 0; $(runs_recorded) < 500; wave++)); do
    ((wave < 20))
    before=$(runs_recorded)
    submit_wave
    wait_until has_more_runs_than $((before + 10))
    eval "${faults[wave]-}"
    # A crash revives a job whose end Slurm had not saved. With its srun gone, this one would never end.
    scancel --name=all-channels
    # A fault leaves a few jobs waiting for minutes; the next wave does not wait for those.
    wait_until -t 120 few_jobs_remain
    # The channels of jobs that a crash made Slurm forget are held for a while.
    wait_until -t 90 channels_are_free 4
  done
  wait_until -t 180 cancel_all_jobs
  wait_until channels_are_free 8
  run -0 overlaps
  assert_output ''
  assert_equal "$(cut -d' ' -f1 records | sort -u | wc -l)" 8
}

@test "the check above does notice an overlap" {
  printf '%s\n' 'channel1 a 10' 'channel1 b 20' 'channel1 a 30' 'channel2 c 20' >records
  run -0 overlaps
  assert_output 'channel1: a overlaps b'
}
