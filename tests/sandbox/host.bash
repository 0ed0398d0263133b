# The half of the sandbox library that runs on the host: it makes Debian trees,
# builds the checkout in them and runs commands inside. See tests/README.md.
set -euo pipefail

CHECKOUT=$(realpath "${BASH_SOURCE[0]%/*}/../..")
CACHE=${SLURM_FABRIC_CACHE:-/var/cache/slurm-fabric}
# Each checkout has its own builds and logs, so several can work at once.
WORK=$CACHE/checkouts/${CHECKOUT##*/}-$(cksum <<<"$CHECKOUT" | cut -d ' ' -f 1)

say() {
  printf '%s\n' "$*" >&2
}

die() {
  say "${0##*/}: $*"
  exit 2
}

# descendants PID
descendants() {
  local children child
  read -ra children <<<"$(cat "/proc/$1"/task/*/children 2>/dev/null)"
  for child in "${children[@]}"; do
    echo "$child"
    descendants "$child"
  done
}

# A script's background jobs ignore Ctrl-C and outlive it, unless it calls this.
end_jobs_on_interrupt() {
  trap 'kill $(descendants $$) 2>/dev/null || true; exit 130' INT TERM
}

# at_a_time COUNT FUNCTION ITEM...: calls FUNCTION for each item, and ignores its failures.
at_a_time() {
  local item started=0
  for item in "${@:3}"; do
    ((started++ < $1)) || wait -n || true
    "$2" "$item" &
  done
  wait
}

# locked NAME COMMAND...: runs COMMAND while no other process holds NAME.
locked() {
  mkdir -p "$CACHE/locks"
  (flock 9 && "${@:2}" 9>&-) 9>"$CACHE/locks/${1//\//-}"
}

# quietly COMMAND...: shows COMMAND's output only if it fails.
quietly() {
  local log status=0
  log=$(mktemp)
  "$@" >"$log" 2>&1 </dev/null || status=$?
  ((status == 0)) || tail -n 200 "$log" >&2
  rm -f "$log"
  return "$status"
}

if [[ ${1-} == --help ]]; then
  sed -n '2,/^[^#]/{/^# [a-z 0-9.]*: [^ ]/{/usage/!d}; /shellcheck source/d; s/^# \?//p}' "$0"
  exit
fi
((EUID == 0)) || die "needs root, to make namespaces; run it with sudo"

source "$CHECKOUT/tests/sandbox/releases.bash"
source "$CHECKOUT/tests/sandbox/host/trees.bash"
source "$CHECKOUT/tests/sandbox/host/build.bash"
source "$CHECKOUT/tests/sandbox/host/suite.bash"
