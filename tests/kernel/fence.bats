# The kernel lets a step open its own channel and no other, wherever a node for one lies, and
# Slurm's confinement of GRES still holds. Steps are slow here, so the tests run in order and
# share two jobs: alice's has channels 1 and 2 and thing0, and bob's has channel 3.
# slurm: step_plugins
# packages: bpftool openssh-server openssh-client libpam-slurm-adopt crun
# timeout: 1500

load helpers
load ../cluster/channels
load ../cluster/entrances

MINORS=16

setup_file() {
  mkdir nodes
  for ((minor = 0; minor < MINORS; minor++)); do
    mknod -m 666 "nodes/channel$minor" c "$IMEX_MAJOR" $minor
  done
  # /dev/full and /dev/random serve as two units of a GRES.
  mknod -m 666 nodes/thing0 c 1 7
  mknod -m 666 nodes/thing1 c 1 8
  # Names the nodes that open, and any error but EPERM.
  write_script opens <<'END'
cd /scratch/nodes && echo opens $(head -v -c 0 * 2>&1 | sed '/Operation not permitted/d; s/^==> \(.*\) <==/\1/')
END
  configure_cluster
  use_container_plugin first
  build_library spank_leave_cgroup
  sed -i '1i required /scratch/spank_leave_cgroup.so' /etc/slurm/plugstack.conf
  start_cluster_with_faults
  start_sshd
  mkfifo -m 666 again
  start_probing_job alice --gres=thing:1 --network=imex-channels=2
  start_probing_job bob
}

teardown() {
  [[ -n ${BATS_TEST_COMPLETED-} ]] || show_logs 10
}

configure_cluster() {
  channel_cluster 1 "SwitchParameters=imex_channel_count=$MINORS" GresTypes=thing \
    'NodeName=n1 Gres=thing:2' LaunchParameters=use_interactive_step \
    'InteractiveStepOptions="--interactive --preserve-env /scratch/opens"' "$@"
  constrain_devices
  write_conf gres.conf 'Name=thing File=/scratch/nodes/thing[0-1]'
}

# The script says what it can open, and says so again once /scratch/again has been written.
start_probing_job() {
  local job
  job=$(submit "$@" --wrap '/scratch/opens; : </scratch/again; /scratch/opens; exec sleep infinity')
  wait_until grep -qs opens "job-$job.out"
}

in_alices_job() {
  as alice srun --jobid=1 --overlap "$@"
}

count_fences() {
  bpftool prog show | grep -c 'name slurm_fabric ' || true
}

@test "batch, interactive, extern and srun steps still open only the GRES that they were given" {
  assert_equal "$(job_output 1)" 'opens channel1 thing0'
  run -0 as bob salloc --quiet --gres=thing:1
  assert_output 'opens channel4 thing1'
  run -0 ssh_as alice 'grep -o step_extern /proc/self/cgroup; /scratch/opens'
  assert_output $'step_extern\nopens channel1 thing0'
  run -0 in_alices_job --gres=none /scratch/opens
  assert_output 'opens channel1'
}

@test "among nodes for all channels that anyone can open, each of two jobs opens only its own" {
  run -0 as alice /scratch/opens
  assert_output "opens $(cd nodes && echo *)"
  assert_equal "$(job_output 1)" 'opens channel1 thing0'
  assert_equal "$(job_output 2)" 'opens channel3'
}

@test "--imex-channel moves the fence, and a step with no channel opens none" {
  run -0 in_alices_job --imex-channel=2 sh -c "/scratch/opens; head -v -c 0 $CHANNELS/*"
  assert_output $'opens channel2 thing0\n'"==> $CHANNELS/channel2 <=="
  run -0 in_alices_job --imex-channel=none /scratch/opens
  assert_output 'opens thing0'
}

@test "even root can make a node for no channel but its own" {
  run -0 srun sh -c "mknod mine c $IMEX_MAJOR \$SLURM_IMEX_CHANNEL; mknod other c $IMEX_MAJOR 0
    mknod block b $IMEX_MAJOR 0; mknod null c 1 3"
  assert_output 'mknod: other: Operation not permitted'
}

@test "a container plugin's user_init and a container are inside the fence" {
  write_script hook <<<'rm /scratch/hook; /scratch/opens >/scratch/seen'
  chown alice hook
  make_bundle /scratch/opens
  run -0 in_alices_job "${CRUN[@]}" run --bundle=/scratch/bundle fenced
  assert_output 'opens channel1 thing0'
  assert_equal "$(<seen)" 'opens channel1 thing0'
}

@test "whichever BPF call fails, the step does not start and its user reads why" {
  fail_in_turn srun bpf in_alices_job touch /scratch/ran
  run -0 with_fault batch bpf 1 run_batch bob --wrap 'echo ran'
  assert_line --regexp 'slurm-fabric: the step cannot be fenced .*ImexFence=no'
  refute_line ran
  refute_drained
}

@test "a job program that Slurm attaches after the fence still confines the step" {
  job_cgroup=$(dirname "$(dirname "/sys/fs/cgroup$(cut -d: -f3 "/proc/$(pgrep --full '^slurmstepd: \[1\.batch')/cgroup")")")
  bpftool cgroup detach "$job_cgroup" device id "$(bpftool --json cgroup show "$job_cgroup" | jq '.[0].id')"
  # Like a batch step, this kind has no program of Slurm's but the job's.
  run -0 in_alices_job --external-launcher /scratch/opens
  assert_output 'opens channel1 thing0'
}

@test "a step whose cgroup is not where it should be does not run unfenced" {
  touch stray
  run in_alices_job touch /scratch/strayed
  rm stray
  assert_failure
  assert_output --regexp 'the step cannot be fenced .*slurmstepd is in no step.s cgroup'
  assert [ ! -e /scratch/strayed ]
}

@test "a program goes with its step's cgroup, and a task holds none" {
  run -0 in_alices_job ls -l /proc/self/fd/
  refute_output --regexp 'bpf|cgroup'
  # The two jobs have four steps, and the refused ones above left nothing.
  wait_until prints 4 count_fences
}

@test "a job whose extern step cannot be fenced does not start, and its user reads why" {
  wait_until job_is_refused_with 'slurm-fabric: the step cannot be fenced' with_fault extern bpf 1 as bob
  assert [ ! -e /scratch/unrefused ]
  refute_drained
}

@test "the fence holds when slurmstepd is killed" {
  stepd=$(pgrep --full '^slurmstepd: \[2\.batch')
  kill -KILL "$stepd"
  wait_until not kill -0 "$stepd"
  : >again
  wait_until prints $'opens channel3\nopens channel3' job_output 2
}

@test "without PrologFlags=Contain, steps are fenced and confined all the same" {
  configure_cluster PrologFlags=
  start_cluster
  run -0 as alice salloc --quiet --gres=thing:1
  # Up to 25.05 nothing can bring a batch or interactive step its channel then.
  assert_output "opens $(! slurm_has batch_grants || echo 'channel1 ')thing0"
  submit alice --gres=thing:1 --wrap '/scratch/opens; srun --gres=none /scratch/opens'
  wait_until prints "opens $(! slurm_has batch_grants || echo 'channel2 ')thing0"$'\nopens channel2' job_output 2
}

@test "so are they with SwitchType alone" {
  write_conf plugstack.conf ''
  restart_slurmd n1
  submit alice -n2 --gres=thing:1 --wrap '/scratch/opens; srun -n2 --gres=none /scratch/opens'
  wait_until prints "opens $(! slurm_has batch_grants || echo 'channel3 ')thing0"$'\nopens channel3\nopens channel3' job_output 3
}

@test "with the tmpfs plugin and contain_spank, steps and ssh sessions are fenced and confined" {
  configure_cluster SlurmdParameters=config_overrides,contain_spank
  use_job_tmpfs
  start_cluster
  start_sshd
  start_probing_job alice --gres=thing:1 --network=imex-channels=2
  assert_equal "$(job_output 1)" 'opens channel1 thing0'
  run -0 ssh_as alice "/scratch/opens; head -v -c 0 $CHANNELS/*"
  assert_output $'opens channel1 thing0\n'"==> $CHANNELS/channel1 <=="
  run -0 in_alices_job --imex-channel=2 sh -c "/scratch/opens; ls $CHANNELS"
  assert_output $'opens channel2 thing0\nchannel2'
}

@test "with ImexFence=no other channels are only hidden, and slurmd says so" {
  write_conf fabric.conf ImexFence=no
  restart_slurmd n1
  logged n1 'hidden but not fenced \(ImexFence=no\)'
  run -0 in_alices_job sh -c "/scratch/opens; ls $CHANNELS"
  assert_output "opens $(cd nodes && echo channel*) thing0"$'\nchannel1'
  stop_cluster
  wait_until prints 0 count_fences
}

@test "for comparison: with Slurm's own switch/nvidia_imex a job opens every channel" {
  configure_cluster SwitchType=switch/nvidia_imex PrologFlags=
  write_conf plugstack.conf ''
  start_cluster
  run -0 as alice srun sh -c "/scratch/opens; ls $CHANNELS"
  assert_output "opens $(cd nodes && echo channel*)"$'\nchannel1'
}
