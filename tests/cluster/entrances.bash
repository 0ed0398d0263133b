# The ways into a job besides srun and sbatch, and faults on the way in. Both
# tiers load this, after channels.

PROGRAMS=${BASH_SOURCE[0]%/*}/programs

# build_library NAME: compiles programs/NAME.c to /scratch/NAME.so.
build_library() {
  [[ -e /scratch/$1.so ]] || gcc -Wall -Wextra -Werror -shared -fPIC -o "/scratch/$1.so" "$PROGRAMS/$1.c"
}

# write_script NAME: makes /scratch/NAME from standard input.
write_script() {
  { echo '#!/bin/sh' && cat; } >"/scratch/$1"
  chmod 755 "/scratch/$1"
}

# Gives n1 two of each kind of device as GRES, and /scratch/view, which lists what a process sees.
cluster_with_devices() {
  channel_cluster "${NODE_COUNT:-1}" GresTypes=rdma,dsa,render 'NodeName=n1 Gres=rdma:2,dsa:2,render:2' "$@"
  local unit
  for unit in 0 1; do
    add_adapter n1 $unit ib
    add_work_queue n1 $unit dedicated
    add_render_node n1 $((128 + unit))
  done
  on_node n1 sfabric gres | write_conf gres.conf
  write_view
}

write_view() {
  write_script view <<END
cd /dev && echo \$(ls -d ${CHANNELS#/dev/}/* infiniband/uverbs* dsa/* dri/render* 2>/dev/null | sed 's,.*/,,' | sort)
END
}

# use_container_plugin first|last [slow]: its place in plugstack.conf. In each step's
# user_init it runs /scratch/hook as the user.
use_container_plugin() {
  local lines=('required spank_fabric.so' "required /scratch/spank_user_init.so ${2-}")
  build_library spank_user_init
  [[ $1 == last ]] || lines=("${lines[1]}" "${lines[0]}")
  write_conf plugstack.conf "${lines[@]}"
}

# start_sshd [NODE]: on n1 by default. It admits only those whom pam_slurm_adopt has put in a job.
start_sshd() {
  local user node=${1:-n1}
  if [[ ! -e /etc/ssh/key ]]; then
    ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/key
    for user in alice bob; do install -o $user -m 600 /etc/ssh/key /home/$user/key; done
    echo "n* $(</etc/ssh/key.pub)" >/etc/ssh/ssh_known_hosts
    printf '%s\n' 'auth required pam_permit.so' 'session required pam_permit.so' \
      'account required pam_slurm_adopt.so action_adopt_failure=deny' >/etc/pam.d/sshd
    printf '%s\n' 'HostKey /etc/ssh/key' 'AuthorizedKeysFile /etc/ssh/key.pub' 'UsePAM yes' \
      'KexAlgorithms curve25519-sha256' >/etc/ssh/sshd_config
  fi
  on_node "$node" mkdir -p /run/sshd
  listens "$node" 22 || on_node "$node" /usr/sbin/sshd -E "$LOGS/sshd.log" 4>&-
  wait_until listens "$node" 22
}

# ssh_as USER COMMAND...
ssh_as() {
  local threads status=0
  threads=$(extern_threads)
  as "$1" ssh -n -F none -o BatchMode=yes -o LogLevel=ERROR -i "/home/$1/key" n1 "${@:2}" || status=$?
  # Slurm 24.11.5, even without our plugins, crashes if a job ends while a thread of
  # its extern step still watches the session.
  slurm_has safe_adoption || wait_until no_extern_thread_but "$threads"
  return $status
}

extern_threads() {
  pgrep --lightweight --full '^slurmstepd: .*extern'
}

no_extern_thread_but() {
  ! extern_threads | grep -vxF "$1"
}

# Both of these start a cluster_with_devices.
assert_sessions_see_their_own_jobs() {
  constrain_devices
  start_cluster
  start_sshd
  start_job alice --gres=rdma:1,dsa:1
  start_job bob --gres=rdma:1,render:1
  run -0 ssh_as alice /scratch/view
  assert_output 'channel1 uverbs0 wq0.0'
  run -0 ssh_as bob /scratch/view
  assert_output 'channel2 renderD128 uverbs1'
  # No driver is behind the nodes, so this is as far as an allowed open gets.
  run -1 ssh_as alice cat "$CHANNELS/channel1" /dev/dsa/wq0.0
  assert_line "cat: $CHANNELS/channel1: No such device or address"
  assert_line 'cat: /dev/dsa/wq0.0: No such device or address'
  refute_errors_logged n1
}

# Prints what user_init saw in a batch step with both adapters, then in its step with one.
views_in_user_init() {
  write_script hook <<<'/scratch/view >>/scratch/seen'
  rm -f /scratch/seen
  start_cluster
  run_batch alice --gres=rdma:2 --network=imex-channels=2 \
    --wrap 'srun --gres=rdma:1 --imex-channel=2 /scratch/view >/scratch/task'
  cat /scratch/seen
}

# Has the cluster's slurmd, and so each slurmstepd, obey `with_fault`.
start_cluster_with_faults() {
  build_library failing_calls
  start_slurmctld && LD_PRELOAD=/scratch/failing_calls.so start_slurmd n1
}

# with_fault srun|batch|extern|any|controller CALL N COMMAND...: while COMMAND runs, the product's
# N-th CALL fails in steps of that kind. fault_was_met then says if there were so many.
with_fault() {
  local -A titles=([srun]='*.[0-9]*]' [batch]='*.batch]' [extern]='*.extern]' [any]='*slurmstepd*'
    [controller]='*slurmctld*')
  local status=0
  rm -f /scratch/fault-met
  echo "${titles[$1]} $2 $3" >/scratch/fault
  "${@:4}" || status=$?
  rm /scratch/fault
  return $status
}

fault_was_met() {
  [[ -e /scratch/fault-met ]]
}

# fail_in_turn KIND CALL COMMAND...: COMMAND starts a step that would touch /scratch/ran.
# It must be refused, with the reason, whichever CALL fails.
# shellcheck disable=SC2154  # bats sets $output
fail_in_turn() {
  local turn
  for ((turn = 1; ; turn++)); do
    rm -f /scratch/ran
    run with_fault "$1" "$2" $turn "${@:3}"
    fault_was_met || break
    echo "$2 number $turn failed: $output"
    assert_output --regexp 'slurm-fabric: .*cannot .*: Input/output error'
    assert [ ! -e /scratch/ran ]
  done
  assert [ $turn -gt 1 ]
  assert [ -e /scratch/ran ]
}

# fail_each_read KIND VIEW COMMAND...: COMMAND starts a step that writes what it sees to /scratch/ran.
# Whichever look at a file fails, the step is refused with the reason, or has exactly VIEW.
fail_each_read() {
  local call turn refusals=0
  for call in open openat read fstat fstatat fstatfs readlinkat getdents64; do
    for ((turn = 1; ; turn++)); do
      rm -f /scratch/ran
      run with_fault "$1" $call $turn "${@:3}"
      fault_was_met || break
      echo "$call number $turn failed: $output"
      if [[ -e /scratch/ran ]]; then
        assert_equal "$(</scratch/ran)" "$2"
      else
        assert_output --regexp 'slurm-fabric: .*cannot .*: Input/output error'
        refusals=$((refusals + 1))
      fi
    done
    assert_equal "$(</scratch/ran)" "$2"
  done
  assert [ $refusals -gt 10 ]
}

# shellcheck disable=SC2034  # the test files use it
CRUN=(crun --cgroup-manager=disabled --root=/home/alice/crun)

# make_bundle PROGRAM [FOLDER...]: /scratch/bundle, an OCI bundle for alice with a /dev of its
# own, which borrows the sandbox's programs and the folders.
make_bundle() {
  rm -rf /scratch/bundle
  install -d -o alice /scratch/bundle/{,rootfs}
  cp -P /bin /lib* /scratch/bundle/rootfs/
  # A new /proc is refused where parts of the old one are covered, as on the sandbox's nodes.
  jq -n --arg program "$1" --argjson id "$(id -u alice)" '{
    ociVersion: "1.0.0", root: {path: "rootfs"},
    process: {args: [$program], cwd: "/", env: ["PATH=/usr/bin"], user: {uid: 0, gid: 0}},
    mounts: ([{destination: "/dev", type: "tmpfs", source: "tmpfs"}] +
      [$ARGS.positional[] | {destination: ., source: ., options: ["rbind"]}]),
    linux: {namespaces: [{type: "user"}, {type: "mount"}],
      uidMappings: [{containerID: 0, hostID: $id, size: 1}],
      gidMappings: [{containerID: 0, hostID: $id, size: 1}]}
  }' --args /usr /proc /scratch "${@:2}" >/scratch/bundle/config.json
}

# job_is_refused_with TEXT PREFIX...: whether srun shows the notice of a failed extern step. A quiet
# srun never does, and Slurm may end the job before the notice arrives, so callers try again.
job_is_refused_with() {
  [[ $("${@:2}" /usr/bin/srun touch /scratch/unrefused 2>&1) == *"$1"* ]]
}
