# Jobs and node states, as the controller reports them.

# submit USER SBATCH_ARGUMENT...: prints the job's id.
submit() {
  as "$1" sbatch --parsable --output=/scratch/job-%j.out "${@:2}"
}

# start_job USER [SBATCH_OPTION...]: starts a job that idles until it is
# cancelled, waits until its script runs, and prints its id.
start_job() {
  local job
  job=$(submit "$@" --wrap 'echo started; exec sleep infinity') &&
    wait_until grep -q started "/scratch/job-$job.out" && echo "$job"
}

job_output() {
  cat "/scratch/job-$1.out"
}

# job_field JOB FIELD: a field of `squeue --Format`, such as Reason or NodeList.
job_field() {
  squeue --noheader --states=all --jobs="$1" --Format="$2:" | uniq
}

job_state() {
  job_field "$1" State
}

# wait_for_job JOB STATE
wait_for_job() {
  wait_until prints "$2" job_state "$1"
}

# Cancels every job and waits until all have left their nodes.
cancel_all_jobs() {
  local jobs
  mapfile -t jobs < <(squeue --noheader --format=%F | sort -u)
  ((${#jobs[@]})) || return 0
  scancel --quiet "${jobs[@]}" || true
  wait_until prints '' squeue --noheader
}

# node_state NODE: idle, mixed, allocated, drained, down and so on.
node_state() {
  sinfo --noheader --nodes="$1" --format=%T
}

# node_field NODE FIELD: a field of `sinfo --Format`, such as Reason or Features.
node_field() {
  sinfo --noheader --nodes="$1" --Format="$2:"
}
