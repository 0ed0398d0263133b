# Starting, stopping and reading the cluster's daemons.

LOGS=/var/log/slurm

# Starts every daemon and waits until the nodes can take jobs.
start_cluster() {
  local node
  start_slurmctld || return
  [[ ! -d $CLUSTER_STATE/nodes/backup ]] || start_slurmctld backup || return
  for node in $(compute_nodes); do
    launch "$node" slurmd -D || return
  done
  for node in $(compute_nodes); do
    await "$node" slurmd || return
  done
}

# Ends all jobs, daemons and nodes at once.
stop_cluster() {
  local log
  leaked_mounts | sed 's/^/leaked mount on /' >>"$LOGS/leaks"
  signal_daemon KILL head slurmctld
  remove_nodes
  rm -f "$CLUSTER_STATE"/*.pid
  for log in "$LOGS"/*.log; do
    [[ ! -e $log ]] || { cat "$log" >>"$log.earlier" && rm "$log"; }
  done
}

# start_slurmctld [backup] [ARGUMENT...] and start_slurmd NODE [ARGUMENT...] return
# when the daemon serves. If it exits instead, they print its words and fail.
start_slurmctld() {
  local host=head
  [[ ${1-} != backup ]] || { host=backup && shift; }
  launch "$host" slurmctld -D "$@" && await "$host" slurmctld
}

start_slurmd() {
  launch "$1" slurmd -D "${@:2}" && await "$1" slurmd
}

# stop_* ask the daemon to shut down, kill_* send SIGKILL; both wait for its end.
stop_slurmctld() { let_steps_report && signal_daemon TERM "${1:-head}" slurmctld; }
kill_slurmctld() { let_steps_report && signal_daemon KILL "${1:-head}" slurmctld; }
stop_slurmd() { let_steps_report && signal_daemon TERM "$1" slurmd; }
kill_slurmd() { let_steps_report && signal_daemon KILL "$1" slurmd; }
restart_slurmctld() { stop_slurmctld && start_slurmctld; }
restart_slurmd() { stop_slurmd "$1" && start_slurmd "$1"; }

# srun returns before slurmstepd reports the step's end, and if a daemon goes away at that moment the
# report comes a minute later.
let_steps_report() {
  ! a_controller_runs || wait_until -t $((PATIENCE / 3)) every_step_has_tasks || true
}

every_step_has_tasks() {
  ps -e -o pid=,ppid=,args= | awk '{ parents[$2] } $3 == "slurmstepd:" && $4 !~ /extern/ { steps[$1] = $4 }
    END { for (pid in steps) if (!(pid in parents)) { print steps[pid], "has none"; exit 1 } }'
}

# Has the backup controller take over. The primary exits; start_slurmctld brings it back.
take_over() {
  local before
  before=$(grep -c 'Running as primary' "$LOGS/slurmctld.log")
  let_steps_report && scontrol takeover && wait_until not daemon_runs head slurmctld &&
    wait_until not prints "$before" grep -c 'Running as primary' "$LOGS/slurmctld.log"
}

# Runs `scontrol reconfigure` and waits until every slurmd has followed.
reconfigure() {
  local node
  local -A starts
  for node in $(compute_nodes); do
    ! daemon_runs "$node" slurmd || starts[$node]=$(slurmd_starts "$node")
  done
  let_steps_report && scontrol reconfigure || return
  slurm_has reconfigure_by_exec || return 0
  for node in "${!starts[@]}"; do
    wait_until not prints "${starts[$node]}" slurmd_starts "$node" && await "$node" slurmd || return
  done
}

slurmd_starts() {
  grep -c 'slurmd started on' "$LOGS/slurmd-$1.log"
}

# Both controllers write to one log; slurmstepd writes to its slurmd's.
slurmctld_log() { cat "$LOGS/slurmctld.log"; }
slurmd_log() { cat "$LOGS/slurmd-$1.log"; }

# logged slurmctld|NODE REGEX: whether that log has a matching line.
logged() {
  local log=slurmd-$1
  [[ $1 != slurmctld ]] || log=slurmctld
  grep -E -- "$2" "$LOGS/$log.log"
}

show_logs() {
  tail -v -n "${1:-25}" "$LOGS"/*.log 2>/dev/null || true
}

# daemon_pid HOST DAEMON
daemon_pid() {
  echo "$(<"$CLUSTER_STATE/$2-$1.pid")"
}

daemon_runs() {
  local pid
  { read -r pid <"$CLUSTER_STATE/$2-$1.pid" && kill -0 "$pid"; } 2>/dev/null
}

a_controller_runs() {
  daemon_runs head slurmctld || daemon_runs backup slurmctld
}

signal_daemon() {
  daemon_runs "$2" "$3" || return 0
  kill "-$1" "$(daemon_pid "$2" "$3")"
  slurm_has sure_shutdown || wait_until -t $((PATIENCE / 3)) not daemon_runs "$2" "$3" || kill -KILL "$(daemon_pid "$2" "$3")"
  wait_until not daemon_runs "$2" "$3"
}

# launch HOST DAEMON ARGUMENT...
launch() {
  if daemon_runs "$1" "$2"; then
    echo "$2 already runs on $1" >&2
    return 1
  fi
  on_node "$1" "$SANDBOX_LIBRARY/launch" "$CLUSTER_STATE/$2-$1" "${@:2}" 4>&-
}

# await HOST DAEMON: waits until the daemon serves or exits.
await() {
  wait_until served_or_exited "$@" && daemon_runs "$@" && return
  echo "$2 did not start on $1:"
  tail -n 40 "$CLUSTER_STATE/$2-$1.out"
  return 1
}

served_or_exited() {
  ! daemon_runs "$@" || "$2_serves" "$1"
}

# listens HOST PORT
listens() {
  local port
  printf -v port %04X "$2"
  on_node "$1" grep -Eq ":$port 0+:0000 0A" /proc/net/tcp
}

# A client that finds no daemon keeps trying for many seconds, hence `listens`.
slurmctld_serves() {
  listens "$1" 6817 || return
  if [[ $1 == backup ]]; then
    grep -q 'running in background mode' "$CLUSTER_STATE/slurmctld-backup.out"
  else
    timeout "$((PATIENCE / 10))" scontrol show partition
  fi
}

slurmd_serves() {
  listens "$1" 6818 && on_node "$1" timeout "$((PATIENCE / 10))" scontrol show slurmd || return
  a_controller_runs || return 0
  # The controller has heard from this slurmd once it knows its start time.
  local record
  record=$(SLURM_TIME_FORMAT=%s scontrol show node "$1")
  [[ $record != *NOT_RESPONDING* && $record =~ SlurmdStartTime=([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= $(stat -c %Y "$CLUSTER_STATE/slurmd-$1.pid") - 1))
}
