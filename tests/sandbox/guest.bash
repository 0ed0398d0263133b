# The half of the sandbox library that runs inside a sandbox: it configures,
# starts and drives a real Slurm cluster. See tests/README.md.

SANDBOX_LIBRARY=${BASH_SOURCE[0]%/*}/guest
# What the library knows of the cluster is kept in files, because each test runs
# in a process of its own.
CLUSTER_STATE=/var/lib/sandbox

# wait_until [-t SECONDS] COMMAND...: repeats COMMAND until it succeeds, and
# fails with its last output when the time (60 s) is up.
wait_until() {
  local limit=60 last_output
  [[ $1 != -t ]] || { limit=$2 && shift 2; }
  local deadline=$((SECONDS + limit))
  until last_output=$("$@" 2>&1); do
    if ((SECONDS >= deadline)); then
      printf 'still false after %s s: %s\n%s\n' "$limit" "$*" "$last_output" >&2
      return 1
    fi
    sleep 0.1
  done
}

# not COMMAND...: unlike `!`, it fails a test and can follow wait_until.
not() {
  ! "$@"
}

# prints TEXT COMMAND...: whether COMMAND prints exactly TEXT.
prints() {
  local actual
  actual=$("${@:2}")
  [[ $actual == "$1" ]] || { echo "expected '$1', got '$actual'" >&2 && return 1; }
}

slurm_at_least() {
  ((${SLURM_RELEASE/./} >= ${1/./}))
}

# Sets RUN_AS to the words that run a command as a user.
prepare_run_as() {
  RUN_AS=(setpriv --reuid="$1" --regid="$1" --init-groups env "HOME=/home/$1" "USER=$1" "LOGNAME=$1")
}

# as USER COMMAND...
as() {
  local RUN_AS
  prepare_run_as "$1"
  "${RUN_AS[@]}" "${@:2}" 3>&-
}

# shellcheck source=tests/sandbox/guest/nodes.bash
source "$SANDBOX_LIBRARY/nodes.bash"
# shellcheck source=tests/sandbox/guest/config.bash
source "$SANDBOX_LIBRARY/config.bash"
# shellcheck source=tests/sandbox/guest/daemons.bash
source "$SANDBOX_LIBRARY/daemons.bash"
# shellcheck source=tests/sandbox/guest/jobs.bash
source "$SANDBOX_LIBRARY/jobs.bash"
