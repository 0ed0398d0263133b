# The ways into a job under namespace/linux, which came with Slurm 25.11.
# slurm: namespace_plugins
# packages: openssh-server openssh-client libpam-slurm-adopt
# sandbox: --cgroup-v1

load helpers
load channels
load hardware
load entrances

@test "an adopted ssh session has its job's view" {
  cluster_with_devices
  use_namespace_linux CLONE_NEWNS,CLONE_NEWPID
  assert_sessions_see_their_own_jobs
}

@test "user_init sees the step's view, whichever line comes first in plugstack.conf" {
  for place in first last; do
    cluster_with_devices
    use_namespace_linux CLONE_NEWNS,CLONE_NEWPID
    use_container_plugin $place
    run -0 views_in_user_init
    assert_output $'channel1 uverbs0 uverbs1\nchannel2 uverbs0'
  done
}
