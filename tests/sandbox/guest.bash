# The half of the sandbox library that runs inside a sandbox: it configures,
# starts and drives a real Slurm cluster. See tests/README.md.

SANDBOX_LIBRARY=${BASH_SOURCE[0]%/*}/guest
# What the library knows of the cluster is kept in files, because each test runs
# in a process of its own.
CLUSTER_STATE=/var/lib/sandbox

# wait_until [-t SECONDS] COMMAND...: repeats COMMAND until it succeeds, and
# fails with its last output when the time is up.
wait_until() {
  local limit=$PATIENCE pause=$FIRST_PAUSE_MS last_output
  [[ $1 != -t ]] || { limit=$2 && shift 2; }
  local start=$SECONDS
  until last_output=$("$@" 2>&1); do
    if ((SECONDS - start >= limit)); then
      printf 'still false after %s s: %s\n%s\n' "$limit" "$*" "$last_output" >&2
      return 1
    fi
    # Asking often would take the processor from the other tests.
    sleep "${pause}e-3"
    pause=$((pause < 666 ? pause * 3 / 2 : 1000))
  done
}

# not COMMAND...: unlike `!`, it fails a test and can follow wait_until.
not() {
  ! "$@"
}

# prints TEXT COMMAND...: whether COMMAND prints exactly TEXT. One that fails has not printed nothing.
prints() {
  local actual
  actual=$("${@:2}") || [[ -n $1 ]] || return
  [[ $actual == "$1" ]] || { echo "expected '$1', got '$actual'" >&2 && return 1; }
}

# on_node NODE [as USER] COMMAND...
on_node() {
  local ENTER_NODE=()
  prepare_enter_node "$1" || return
  shift
  if [[ $1 == as ]]; then
    HOME=/home/$2 USER=$2 LOGNAME=$2 "${ENTER_NODE[@]}" setpriv --reuid="$2" --regid="$2" --init-groups "${@:3}" 3>&-
  else
    "${ENTER_NODE[@]}" "$@" 3>&-
  fi
}

# as USER COMMAND...
as() {
  on_node head as "$@"
}

# system_mounts PID: those that neither Slurm nor a test has reason to leave behind.
system_mounts() {
  grep -E '^[^ ]+ /(dev|proc|run|sys)[/ ]' "/proc/$1/mounts" | sort
}

leaked_mounts() {
  local state
  for state in "$CLUSTER_STATE"/nodes/*; do
    [[ ! -e $state/mounts ]] ||
      system_mounts "$(<"$state/pid")" | comm -13 "$state/mounts" - | sed "s/^/${state##*/}: /"
  done
}

# node_root NODE: a folder through which root sees the node's own files.
node_root() {
  echo "/proc/$(<"$CLUSTER_STATE/nodes/$1/pid")/root"
}

# shellcheck source=tests/sandbox/releases.bash
source "$SANDBOX_LIBRARY/../releases.bash"
# What a node is depends on the tier: namespaces, or the virtual machine itself.
# shellcheck source=tests/sandbox/guest/nodes.bash
source "${SANDBOX_NODES:-$SANDBOX_LIBRARY/nodes.bash}"
# shellcheck source=tests/sandbox/guest/config.bash
source "$SANDBOX_LIBRARY/config.bash"
# shellcheck source=tests/sandbox/guest/daemons.bash
source "$SANDBOX_LIBRARY/daemons.bash"
# shellcheck source=tests/sandbox/guest/jobs.bash
source "$SANDBOX_LIBRARY/jobs.bash"
