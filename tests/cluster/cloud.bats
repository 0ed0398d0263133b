# Nodes that power down, join by themselves, or have no files of their own.
# slurm: step_plugins

load helpers
load channels
load hardware

readonly FEATURES=NodeFeaturesPlugins=node_features/fabric

is_powered_down() { scontrol show node "$1" | grep -q 'State=.*POWERED_DOWN'; }

@test "a powered-down node keeps its features through a reconfigure and a restart, and they wake it" {
  new_cluster 2
  printf '#!/bin/sh\necho "$1" >/scratch/woken\n' | install -m 755 /dev/stdin /scratch/resume
  slurm_conf $FEATURES ResumeProgram=/scratch/resume SuspendProgram=/bin/true SuspendTime=36000 SuspendTimeout=1 \
    SlurmctldParameters=power_save_interval=1,power_save_min_interval=0 'NodeName=n2 Features=fast'
  add_adapter n2 0 ib
  start_cluster
  features=fast,$(on_node n2 sfabric features)
  waiting=$(submit bob --begin=now+1hour -C rdma_ib_400g --wrap true)
  stop_slurmd n2
  scontrol update NodeName=n2 State=POWER_DOWN_FORCE
  wait_until is_powered_down n2

  reconfigure
  wait_until has_features n2 "$features"
  restart_slurmctld
  wait_until has_features n2 "$features"
  scontrol update JobId="$waiting" StartTime=now
  wait_until prints n2 cat /scratch/woken

  set_port n2 mlx5_0 down
  start_slurmd n2 -b
  wait_until has_features n2 fast,rdma_cm
  run -1 grep 'error: slurm-fabric' "$LOGS/slurmctld.log"
}

# The node's name decides its channel here, and its host is called otherwise.
@test "under slurmd -F the node has the name that the controller gave it" {
  channel_cluster 1 $FEATURES
  sed -i '/^NodeName=n1/d' /etc/slurm/slurm.conf
  slurm_conf "NodeName=spare1 State=FUTURE $(on_node n1 slurmd -C | grep -o 'CPUs=.*ThreadsPerCore=[0-9]*')"
  write_conf fabric.conf 'Expect=rdma Nodes=spare1'
  start_slurmctld
  launch n1 slurmd -D -F
  wait_until prints idle node_state spare1
  run -0 as alice srun sh -c "echo \$SLURMD_NODENAME; ls $CHANNELS"
  assert_output $'spare1\nchannel1'
  run -0 on_node n1 sfabric channels --json
  assert_output --partial '"node": "spare1"'
  run -2 on_node n1 sfabric check
  assert_output --partial 'rdma is expected but missing'
}

@test "under slurmd -Z it has its host's whole name" {
  channel_cluster 1 MaxNodeCount=4
  sed -i '/^NodeName=n1/d' /etc/slurm/slurm.conf
  echo "$(getent hosts n1 | cut -d' ' -f1) n1.example" >>/etc/hosts
  on_node n1 hostname n1.example
  write_conf fabric.conf 'ImexDomain=none Nodes=n1.example'
  start_slurmctld
  launch n1 slurmd -D -Z
  wait_until prints idle node_state n1.example
  run -0 as alice srun ls "$CHANNELS"
  assert_output ''
  run -0 on_node n1 sfabric channels --json
  assert_output --partial '"node": "n1.example"'
}

@test "a configless node gets fabric.conf and what it includes, and follows a change" {
  channel_cluster 1 $FEATURES SlurmctldParameters=enable_configless
  write_conf fabric.conf 'Include %c-nodes.conf'
  write_conf sandbox-nodes.conf 'Expect=rdma_roce Nodes=ALL'
  start_slurmctld
  on_node n1 mount -t tmpfs empty /etc/slurm
  start_slurmd n1 --conf-server head
  logged n1 'rdma_roce is expected but missing'
  run -2 on_node n1 sfabric check
  refute_output --partial differ
  run -0 as alice srun ls "$CHANNELS"
  assert_output channel1

  echo 'NodeSet=every Nodes=ALL' | write_conf sets.conf
  slurm_conf 'Include sets.conf'
  write_conf sandbox-nodes.conf 'Expect=rdma_ib Nodes=every'
  reconfigure
  logged n1 'rdma_ib is expected but missing'

  rm /etc/slurm/fabric.conf
  reconfigure
  run -1 on_node n1 sfabric check
  refute_output --partial expected
}

@test "a node whose settings differ from the controller's says so, if they matter to it" {
  channel_cluster 2 $FEATURES
  write_conf fabric.conf imex_channel_count=16 'ImexDomain=none Nodes=n2' 'Expect=imex Nodes=n[1-2]'
  start_cluster
  on_node n1 mount --bind "$(mktemp)" /etc/slurm/fabric.conf
  on_node n1 tee /etc/slurm/fabric.conf <<<$'imex_channel_count=16 ImexReuseDelay=1\nImexDomain=a Nodes=n1\nExpect=imex'
  run -1 on_node n1 sfabric check
  refute_output --partial differ
  on_node n1 tee /etc/slurm/fabric.conf <<<$'imex_channel_count=16\nImexDomain=none Nodes=n1'
  run -1 on_node n1 sfabric check
  assert_line "warning: this node's settings differ from the controller's: only it has ImexDomain=none, and only the controller has Expect=imex"
}

@test "Nodes= takes a NodeSet, and a mistyped name is reported" {
  channel_cluster 2 'NodeName=n2 Features=cpu' 'NodeSet=plain Feature=cpu'
  write_conf fabric.conf 'ImexDomain=none Nodes=plain' 'Expect=imex Nodes=n1,m2'
  start_cluster
  run -0 as alice srun -N2 sh -c "echo \$(hostname) \$(ls $CHANNELS)"
  assert_equal "$(sort <<<"$output")" $'n1 channel1\nn2'
  logged slurmctld 'fabric.conf line 2: Slurm has no node m2'
  run -1 on_node n1 sfabric check
  assert_output --partial 'fabric.conf line 2: Slurm has no node m2'
}
