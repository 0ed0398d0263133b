# What slurmd and sfabric say about a node that gives out IMEX channels.
# slurm: step_plugins

load helpers
load channels

@test "sfabric channels lists the jobs of this node" {
  channel_cluster 2
  start_cluster
  run -0 on_node n1 sfabric channels
  assert_output 'No job has a step on this node.'

  first=$(start_job alice -N2)
  second=$(start_job bob -w n2)
  run -0 on_node n2 sfabric channels
  assert_output - <<EOF
JOB  USER   CHANNELS
$first    alice  1
$second    bob    2
EOF
  end_job "$first"
  jobs_on() { on_node "$1" sfabric channels --json | jq -c '[.jobs[] | [.job_id, .user, .channels]]'; }
  wait_until prints "[[$second,\"bob\",[2]]]" jobs_on n2
  wait_until prints '[]' jobs_on n1

  run -1 on_node n2 as alice sfabric channels
  assert_output --partial 'only root'
  run -1 sfabric channels
  assert_output --partial 'no slurmd with SwitchType=switch/fabric'
}

@test "slurmd logs at startup what sfabric check finds, once" {
  channel_cluster 1 NodeFeaturesPlugins=node_features/fabric
  load_imex_driver --channels 64
  write_conf plugstack.conf ''
  on_node n1 mount --make-private /
  on_node n1 mount --mkdir -t tmpfs leftover "$CHANNELS"
  start_cluster
  run -1 on_node n1 sfabric check --json
  on_node n1 umount "$CHANNELS"

  assert_equal "$(jq -r '.findings[].id' <<<"$output" | xargs)" \
    'imex-count imex-not-fenced slurm-spank mount-propagation mount-leftover'
  while read -r cause; do
    assert_equal "$(slurmd_log n1 | grep -cF "$cause")" 1
  done < <(jq -r '.findings[].cause' <<<"$output")
  logged n1 'error: slurm-fabric: .*ImexChannelCount is 64'
  assert_equal "$(slurmd_log n1 | grep -c 'error: slurm-fabric')" 1
}

@test "a channel node on the host is a warning, and critical if it is another device" {
  channel_cluster 1 NodeFeaturesPlugins=node_features/fabric
  start_cluster
  refute logged n1 'error: slurm-fabric'
  on_node n1 mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  run -1 on_node n1 sfabric check
  assert_output --partial 'holds channel0, which any process outside a job can use'
  on_node n1 mknod "$CHANNELS/channel1" c 497 4323
  run -2 on_node n1 sfabric check
  assert_line "critical: $CHANNELS/channel1 is device 497:4323, not $IMEX_MAJOR:1"
}
