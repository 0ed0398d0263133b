# What a release without the switch plugin makes of our SwitchType.
# slurm: 22.05

load helpers

@test "a slurmd older than 24.11 does not start with our SwitchType" {
  new_cluster 1
  slurm_conf SwitchType=switch/fabric
  run -1 start_slurmd n1
  assert_output --partial "Can't find plugin for switch/fabric"
}
