# Channels beside stepmgr and Slurm's namespace plugins.
# slurm: step_plugins

load helpers
load channels

# Every step has its channel, under exactly one mount, and the logs are clean.
check_steps() {
  start_cluster
  cat >look <<EOF2
#!/bin/sh
echo "[\$(ls -A $CHANNELS)] \$(grep -c $CHANNELS /proc/self/mountinfo)"
EOF2
  chmod +x look
  on_node n1 mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  run -0 run_batch alice -N2 --network=imex-channels=2 --wrap \
    './look; srun ./look; srun -N1 --imex-channel=2 ./look; srun -N1 --imex-channel=none ./look; ./look'
  assert_equal "$(xargs <<<"$output")" '[channel1] 1 [channel1] 1 [channel1] 1 [channel2] 1 [] 1 [channel1] 1'
  run -0 as bob srun -N2 ./look
  assert_output $'[channel3] 1\n[channel3] 1'
  refute_errors_logged n1 n2
}

@test "stepmgr" {
  channel_cluster 2 SlurmctldParameters=enable_stepmgr
  check_steps
  job=$(start_job alice -N2)
  scontrol show job "$job" | grep -q StepMgrEnabled=Yes
}

@test "the tmpfs plugin" {
  channel_cluster 2
  use_job_tmpfs
  check_steps
}

@test "the tmpfs plugin with EntireStepInNS and shared mounts" {
  channel_cluster 2
  use_job_tmpfs EntireStepInNS=true Shared=true
  check_steps
}

@test "the tmpfs plugin without SPANK" {
  channel_cluster 1
  use_job_tmpfs
  write_conf plugstack.conf ''
  start_cluster
  run -0 run_batch alice --wrap "ls $CHANNELS; srun ls $CHANNELS"
  assert_output $'channel1\nchannel1'
  refute_errors_logged n1
}

if slurm_has namespace_plugins; then
  namespace_linux_works() {
    channel_cluster 2
    use_namespace_linux clone_newpid
    check_steps
  }
  bats_test_function --description 'namespace/linux' -- namespace_linux_works

  user_namespaces_are_explained() {
    channel_cluster 1
    use_namespace_linux clone_newuser
    start_cluster
    logged n1 'slurm-fabric: .*user namespace'
    run ! as alice srun echo ran
    assert_output --partial "cannot make $CHANNELS/channel1"
    refute_drained
  }
  bats_test_function --description 'with user namespaces slurmd says that it cannot work' \
    -- user_namespaces_are_explained
fi
