# Pools that follow the NVLink domains which nodes report, and sfabric domains.
# slurm: step_plugins

load helpers
load channels
load hardware
load nvlink

two_racks() {
  nvlink_cluster 4 "$@"
  put_in_clique "$RACK_A" n1 n2
  put_in_clique "$RACK_B" n3 n4
}

channel_on() { channel_of "$(start_job alice -w "$1")"; }

@test "a tray that the lines put in the wrong rack shares a pool with its real one" {
  two_racks
  write_conf fabric.conf 'ImexDomain=a Nodes=n1' 'ImexDomain=b Nodes=n[2-4]'
  start_cluster
  assert_equal "$(channel_on n1) $(channel_on n2)" 'channel1 channel2'
  register_again n3
  run -0 logged slurmctld 'are split'
  assert_equal "${#lines[@]}" 1
  assert_output --partial "cluster $RACK_A are split, with n1 in ImexDomain=a and n2 in ImexDomain=b"
  assert_output --partial 'sfabric domains --conf'
  run -1 as bob sfabric domains --json
  assert_equal "$(jq -c '[.domains[].nodes, .conflicts[].nodes]' <<<"$output")" '["n[1-2]","n[3-4]","n[1-2]"]'
}

@test "a conflict that comes to light under two jobs names both, and their number goes to no other" {
  nvlink_cluster 2
  write_conf fabric.conf ImexReuseDelay=0 'ImexDomain=a Nodes=n1' 'ImexDomain=b Nodes=n2'
  start_cluster
  first=$(start_job alice -w n1) second=$(start_job bob -w n2)
  put_in_clique "$RACK_A" n1 n2
  for node in n1 n2; do on_node $node sfabric check --update || (($? == 1)); done
  logged slurmctld "jobs $first and $second both have IMEX channel 1"
  end_job "$first"
  assert_equal "$(next_channel -w n1)" channel2
}

@test "ImexAutoDomains needs no lines, and identities outlast a restart, a failover and a sleep" {
  nvlink_cluster 4 ResumeProgram=/bin/true SuspendProgram=/bin/true SuspendTime=36000 SuspendTimeout=1 \
    SlurmctldParameters=power_save_interval=1,power_save_min_interval=0
  put_in_clique "$RACK_A" n1
  put_in_clique "$RACK_B" n2
  unload_imex_driver n4
  write_conf fabric.conf ImexAutoDomains=yes ImexReuseDelay=0
  add_backup_controller
  start_cluster
  start_job bob -w n4
  assert_equal "$(channel_on n1) $(channel_on n1) $(channel_on n3) $(channel_on n2)" 'channel1 channel2 channel3 channel1'

  # n2 cannot report again. Were it forgotten, its job would need a number that is free everywhere.
  end_job "$(squeue --noheader --nodelist=n2 --format=%i)"
  wait_until prints '' squeue --noheader --nodelist=n2
  stop_slurmd n2
  scontrol update NodeName=n2 State=POWER_DOWN_FORCE
  wait_until prints 'idle~' node_state n2
  slurm_conf DebugFlags=Switch
  stop_slurmctld backup
  restart_slurmctld
  start_slurmctld backup
  wait_until prints "$RACK_B" sh -c "sfabric status --json | jq -r '.domains[] | select(.nodes == \"n2\") | .name'"
  take_over
  job=$(submit bob -w n2 --wrap true)
  wait_until logged slurmctld "job $job granted channel 1 on n2"
}

@test "a tray that moves to another rack, and a rack that joins under running jobs" {
  nvlink_cluster 3
  put_in_clique "$RACK_A" n1
  put_in_clique "$RACK_B" n2 n3
  write_conf fabric.conf ImexAutoDomains=yes
  start_slurmctld
  start_slurmd n1
  assert_equal "$(channel_on n1) $(channel_on n1)" 'channel1 channel2'
  start_slurmd n2
  start_slurmd n3
  assert_equal "$(channel_on n2)" channel1
  put_in_clique "$RACK_A" n3
  restart_slurmd n3
  assert_equal "$(channel_on n3) $(channel_on n2)" 'channel3 channel2'
}

allocate() { as alice salloc --no-shell "$@" 2>&1 | grep -oP 'Granted job allocation \K\d+'; }

# grow JOB NODE
grow() {
  scontrol update JobId="$(allocate -w "$2" --dependency="expand:$1")" NumNodes=0
  scontrol update JobId="$1" NumNodes=ALL
}

# Slurm lets no job give up its nodes once it has a step, so there can be no extern step.
@test "a job that grows into another domain has its channel there only if no other job does" {
  nvlink_cluster 3 SchedulerParameters=permit_job_expansion PrologFlags= SelectType=select/linear SelectTypeParameters= \
    'PartitionName=all Nodes=ALL Default=YES OverSubscribe=FORCE:4'
  write_conf fabric.conf ImexReuseDelay=0 'ImexDomain=a Nodes=n1' 'ImexDomain=b Nodes=n2' 'ImexDomain=c Nodes=n3'
  start_cluster
  job=$(allocate -w n1)
  assert_equal "$(channel_of "$(allocate -w n3)")" channel1
  grow "$job" n2
  assert_equal "$(channel_of "$job" -w n2)" channel1
  assert_equal "$(channel_of "$(allocate -w n2)")" channel2
  grow "$job" n3
  run -0 channel_of "$job" -w n3
  assert_output --partial 'has no IMEX channel on n3'
  refute_line channel1
}

@test "without node_features/fabric the controller says that it cannot know" {
  channel_cluster 1
  write_conf fabric.conf ImexAutoDomains=yes
  start_cluster
  logged slurmctld 'without node_features/fabric the controller cannot know'
  run -1 sfabric domains --conf
  assert_output --partial 'needs node_features/fabric'
}

@test "slurmctld accepts the files that sfabric domains prints, and blocks that disagree are shown" {
  two_racks
  start_cluster
  run -0 sfabric domains
  assert_line --regexp "^$RACK_B +1 +2 +n\[3-4\]$"
  assert_equal "$(sfabric domains --nodes-config n4)" "$(addresses_of n3 n4)"
  sfabric domains --conf >/scratch/conf
  sfabric domains --topology | write_conf topology.conf
  write_conf fabric.conf </scratch/conf
  slurm_conf TopologyPlugin=topology/block
  reconfigure
  assert_equal "$(channel_on n1) $(channel_on n3)" 'channel1 channel1'
  run -0 sfabric domains
  run -1 grep -E 'error: .*(fabric|opology|lock)' "$LOGS/slurmctld.log"

  write_conf topology.conf 'BlockName=x Nodes=n[1-3]'
  reconfigure
  run -1 sfabric domains
  assert_output --partial "block x spans NVLink cliques, with n[1-2] in $RACK_A.1 and n3 in $RACK_B.1"
  assert_output --partial 'no block has n4'
}

@test "sfabric check reads the site's member list" {
  two_racks
  write_conf fabric.conf ImexAutoDomains=yes
  start_cluster
  list=$(node_root n1)$MEMBERS
  findings() { on_node n1 sfabric check --json | jq -r '.findings[] | select(.id | startswith("imex-members")) | .cause'; }
  sfabric domains --nodes-config n1 >"$list"
  assert_equal "$(findings)" ''
  printf '%s\r\n' '# rack A' n2 "$(addresses_of n2)" ' n3' >"$list"
  run findings
  assert_line "$MEMBERS leaves out this node"
  assert_line "$MEMBERS repeats $(addresses_of n2) (n2)"
  assert_line --partial 'lists n3 of another pool'
}
