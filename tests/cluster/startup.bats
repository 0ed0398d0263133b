# What the daemons make of the driver and the configuration when they start.
# slurm: step_plugins

load helpers
load channels

@test "slurmd says what it found, and clears the host's folder" {
  channel_cluster 1
  on_node n1 sh -c "mkdir $CHANNELS && mknod $CHANNELS/channel0 c $IMEX_MAJOR 0"
  start_cluster
  run -0 logged n1 'slurm-fabric: IMEX driver'
  assert_equal "${#lines[@]}" 1
  assert_output --partial "major $IMEX_MAJOR and 2048 channels; the pool is channels 1 to 2047"
  run -0 on_node n1 ls -A "$CHANNELS"
  assert_output ''
}

@test "a node with no driver runs jobs, and has channels as soon as it loads" {
  new_cluster 1
  use_fabric
  start_cluster
  write_show
  logged n1 'no IMEX driver'
  NVIDIA_IMEX_CHANNELS=0 run -0 run_batch alice --wrap '/scratch/show; srun /scratch/show'
  assert_output $'[] unset unset\n[] unset unset'
  load_imex_driver
  run -0 run_batch alice --wrap '/scratch/show; srun /scratch/show'
  assert_output $'[channel2] 2 2\n[channel2] 2 2'
  refute_errors_logged n1
}

@test "imex_dev_major stands in for /proc/devices" {
  new_cluster 1
  use_fabric
  slurm_conf SwitchParameters=IMEX_dev_major=241
  start_cluster
  run -0 as alice srun stat -c %Hr:%Lr "$CHANNELS/channel1"
  assert_output 241:1
}

@test "a pool larger than the driver's is an error, and a step beyond it is refused" {
  channel_cluster 1
  load_imex_driver --channels 2
  start_cluster
  logged n1 'error: slurm-fabric: .*ImexChannelCount'
  as alice srun true
  run ! as alice srun echo ran
  assert_output --partial "channel 2 but this node's driver has ImexChannelCount=2"
  refute_line ran
  run -0 run_batch alice --wrap 'echo ran'
  assert_output --partial "channel 3 but this node's driver has ImexChannelCount=2"
  refute_line ran
  refute_drained
}

@test "without SPANK a refusal still reaches the user, and drains nothing" {
  channel_cluster 1
  write_conf plugstack.conf ''
  load_imex_driver --channels 1
  start_cluster
  logged n1 'warning: slurm-fabric: .*spank_fabric.so'
  run -0 run_batch alice --wrap 'srun echo ran'
  assert_output --partial 'ImexChannelCount=1'
  refute_line ran
  refute_drained
}

@test "slurmd reports mounts that will trouble steps" {
  channel_cluster 1
  on_node n1 sh -c "mkdir $CHANNELS && mount -t tmpfs leftover $CHANNELS && mount --make-rprivate /"
  start_cluster
  on_node n1 umount "$CHANNELS"
  logged n1 "warning: slurm-fabric: .*mount.*$CHANNELS"
  logged n1 'warning: slurm-fabric: .*--make-r?shared'
}

@test "a bad value or an unknown key stops both daemons, with the key, the place and the form" {
  channel_cluster 1 SwitchParameters=imex_channel_count=2k
  message='SwitchParameters in slurm.conf: imex_channel_count="2k" is not valid; expected a whole number'
  run -1 start_slurmctld
  assert_output --partial "$message"
  run -1 start_slurmd n1
  assert_output --partial "$message"

  slurm_conf SwitchParameters=
  write_conf plugstack.conf ''
  write_conf fabric.conf '# racks' 'ImexDomian=a'
  run -1 start_slurmctld
  assert_output --partial '/etc/slurm/fabric.conf line 2: unknown key "ImexDomian"'
  run -1 start_slurmd n1
  assert_output --partial '/etc/slurm/fabric.conf line 2: unknown key "ImexDomian"'

  slurm_conf SwitchParameters=fabric_conf=/etc/elsewhere.conf
  run -1 start_slurmctld
  assert_output --partial 'fabric_conf names /etc/elsewhere.conf, which does not exist'
}

@test "a typo saved to fabric.conf breaks no running cluster" {
  channel_cluster 1
  start_cluster
  write_conf fabric.conf ImexFence=perhaps
  run -0 as alice srun ls "$CHANNELS"
  assert_output channel1
  run -0 run_batch alice --wrap "ls $CHANNELS"
  assert_output channel2
}

@test "installed but not selected, the plugins do nothing" {
  new_cluster 1
  slurm_conf SwitchType=switch/nvidia_imex
  write_conf fabric.conf nonsense
  load_imex_driver
  start_cluster
  as alice srun true
  on_node n1 test ! -e /run/slurm-fabric
  run -1 logged n1 slurm-fabric:
}

@test "a controller whose job record differs from the layout stops before it writes" {
  channel_cluster 1
  mkdir moved
  # Swaps two fields, as a maintenance release might.
  sed -E 's/\.job_id =/.swap =/; s/\.user_id =/.job_id =/; s/\.swap =/.user_id =/' /build/config.h >moved/config.h
  if slurm_has second_switch_interface; then interface=25_11; else interface=24_11; fi
  gcc -shared -fPIC -D_GNU_SOURCE -DFABRIC_PKGLIBDIR='"/usr/lib/slurm-fabric"' \
    -include moved/config.h -I/src/src -I/src/plugins \
    -o moved/switch_fabric.so /src/plugins/slurm/*.c /src/plugins/switch/{blob,controller,job_data,node,plugin}.c \
    "/src/plugins/switch/interface_$interface.c" -Wl,-z,lazy
  slurm_conf "PluginDir=/scratch/moved:$(echo /usr/lib/*/slurm-wlm)"
  start_cluster
  as alice timeout 3 srun true || true
  wait_until not daemon_runs head slurmctld
  logged slurmctld 'fatal: slurm-fabric: .*its job id has moved.*--with-slurm-source'
}

@test "a SPANK plugin that was built with no layout still sets a script's variables, and keeps its user's" {
  channel_cluster 1
  grep -v SLURM_RECORD_LAYOUT /build/config.h >no-layout.h
  gcc -shared -fPIC -D_GNU_SOURCE -DFABRIC_PKGLIBDIR='"/usr/lib/slurm-fabric"' -include no-layout.h \
    -I/src/src -I/src/plugins -o spank.so /src/plugins/slurm/{core,daemon,step_record,stepd}.c /src/plugins/spank/plugin.c -Wl,-z,lazy
  write_conf plugstack.conf 'required /scratch/spank.so'
  start_cluster
  show='echo ${SLURM_IMEX_CHANNEL-unset} ${NCCL_MNNVL_ENABLE-unset}'
  assert_equal "$(run_batch alice --wrap "$show")" '1 unset'
  assert_equal "$(SLURM_IMEX_CHANNEL=9 NCCL_MNNVL_ENABLE=2 run_batch alice --wrap "$show")" '2 2'
  # The copy marks a value as one that we set for an earlier step.
  assert_equal "$(NCCL_MNNVL_ENABLE=0 SLURM_FABRIC_NCCL_MNNVL_ENABLE=0 run_batch alice --wrap "$show")" '3 unset'
}

@test "Slurm's commands do not load the core, unless srun has --imex-channel to check" {
  channel_cluster 1
  start_cluster
  for command in 'srun true' 'salloc true' 'sbatch --wrap=true'; do
    # shellcheck disable=SC2086
    run -0 as alice env LD_DEBUG=files $command
    assert_output --partial spank_fabric.so
    refute_output --partial libslurm-fabric.so
  done
  run -0 as alice env LD_DEBUG=files srun --imex-channel=1 true
  assert_output --partial libslurm-fabric.so
}

@test "slurmd, which forks for every step, keeps no library that only its check of the node needs" {
  channel_cluster 1
  start_cluster
  run -0 grep -E 'libmount|libslurm-fabric' "/proc/$(daemon_pid n1 slurmd)/maps"
  refute_output --partial libmount
  run -1 logged n1 libmount
}

@test "without the core no daemon starts and no step runs, and the log says what to do" {
  channel_cluster 1
  start_cluster
  job=$(start_job alice)
  core=/usr/lib/slurm-fabric/libslurm-fabric.so
  mv "$core" "$core.moved"
  run as alice srun --jobid="$job" --overlap touch /scratch/ran
  stop_slurmd n1
  stop_slurmctld
  said_by_slurmd=$(! start_slurmd n1)
  said_by_slurmctld=$(! start_slurmctld)
  mv "$core.moved" "$core"
  stop_cluster
  assert_failure
  assert [ ! -e /scratch/ran ]
  assert_regex "$said_by_slurmd" "$core: .*install slurm-fabric again"
  assert_regex "$said_by_slurmctld" "$core: .*install slurm-fabric again"
}
