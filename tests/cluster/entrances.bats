# An ssh session and a container plugin find the job's channel and devices, and no others.
# slurm: step_plugins
# packages: openssh-server openssh-client libpam-slurm-adopt
# sandbox: --cgroup-v1

load helpers
load channels
load hardware
load entrances

@test "an adopted ssh session has its job's view with the tmpfs plugin" {
  cluster_with_devices
  use_job_tmpfs
  assert_sessions_see_their_own_jobs
}

@test "an adopted ssh session has its job's view with shared mounts and EntireStepInNS" {
  cluster_with_devices
  use_job_tmpfs Shared=true EntireStepInNS=true
  assert_sessions_see_their_own_jobs
}

@test "without a namespace plugin an ssh session has no channel" {
  cluster_with_devices
  constrain_devices
  start_cluster
  start_sshd
  start_job alice
  run -0 ssh_as alice ls -A "$CHANNELS"
  assert_output ''
}

@test "user_init sees the step's view, whichever line comes first in plugstack.conf" {
  for place in first last; do
    cluster_with_devices
    use_container_plugin $place
    run -0 views_in_user_init
    assert_output $'channel1 uverbs0 uverbs1\nchannel2 uverbs0'
  done
}

@test "with the tmpfs plugin and EntireStepInNS, user_init sees the step's view" {
  for place in first last; do
    cluster_with_devices
    use_job_tmpfs EntireStepInNS=true
    use_container_plugin $place
    run -0 views_in_user_init
    assert_output $'channel1 uverbs0 uverbs1\nchannel2 uverbs0'
  done
}

@test "with the tmpfs plugin and contain_spank, user_init sees the job's view" {
  cluster_with_devices SlurmdParameters=config_overrides,contain_spank
  use_job_tmpfs
  use_container_plugin first
  run -0 views_in_user_init
  assert_output $'channel1 uverbs0 uverbs1\nchannel1 uverbs0 uverbs1'
  assert_equal "$(</scratch/task)" 'channel2 uverbs0'
}

@test "with the tmpfs plugin alone, user_init sees the host's folders and no channel" {
  cluster_with_devices
  use_job_tmpfs
  use_container_plugin last
  run -0 views_in_user_init
  assert_line --index 1 'renderD128 renderD129 uverbs0 uverbs1 wq0.0 wq0.1'
  assert_equal "$(</scratch/task)" 'channel2 uverbs0'
}

@test "with the tmpfs plugin, a task that is bound to one device sees only that, unless it shares a container" {
  cluster_with_devices 'NodeName=n1 Gres=rdma:2,dsa:3,render:2'
  add_work_queue n1 2 dedicated
  on_node n1 sfabric gres >gres.conf && mv gres.conf /etc/slurm/
  use_job_tmpfs
  constrain_devices
  use_container_plugin first slow
  start_cluster
  job=$(start_job alice -n2 --gres=dsa:3)
  run -0 as alice srun --jobid="$job" --overlap -n2 --tres-per-task=gres/dsa:1 /scratch/view
  assert_equal "$(sort <<<"$output")" $'channel1 wq0.0\nchannel1 wq0.1'
  for way in 'srun --container-image=any' 'srun --container-name=any' 'env PYXIS_CONTAINER_IMAGE=any srun'; do
    # shellcheck disable=SC2086  # a list of words
    run -0 as alice $way --jobid="$job" --overlap -n2 --tres-per-task=gres/dsa:1 \
      sh -c '/scratch/view; cat /dev/dsa/* 2>&1 | grep -c "not permitted"'
    assert_equal "$(sort <<<"$output")" $'1\n1\nchannel1 wq0.0 wq0.1\nchannel1 wq0.0 wq0.1'
  done
}

@test "on cgroup v1, and with cgroups off, slurmd and sfabric check say that there is no fence" {
  for reason in 'Slurm uses cgroup v1' 'Slurm puts steps in no cgroup'; do
    channel_cluster 1
    [[ $reason != *v1 ]] || constrain_devices
    start_cluster
    logged n1 "warning: slurm-fabric: .*hidden but not fenced \($reason\)"
    run on_node n1 sfabric check
    assert_output --partial "hidden but not fenced ($reason)"
    run -0 as alice srun ls "$CHANNELS"
    assert_output channel1
  done
}
