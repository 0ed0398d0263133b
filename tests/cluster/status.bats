# sfabric status and sfabric history.
# slurm: step_plugins

load helpers
load channels
load hardware

# status_of FILTER and events FILTER [OPTION...] give jq's answer on one line.
status_of() { sfabric status --json | jq -c "$1"; }
events() { sfabric history --json "${@:2}" | jq -r "[.events[] | $1] | join(\" \")"; }

@test "status shows the pools, the job that got no channel, and one that is stuck, within five seconds" {
  channel_cluster 3 KillWait=120
  slurm_conf SwitchParameters=imex_channel_count=3
  write_conf fabric.conf 'ImexDomain=a Nodes=n1,n3' 'ImexDomain=b Nodes=n2'
  start_cluster
  stuck=$(start_stubborn_job alice -w n1) running=$(start_job alice -w n1)
  as bob srun -w n2 true
  scancel "$stuck"
  # Slurm starts nothing on a node where a job is completing.
  late=$(submit bob -w n3 --wrap true)
  state=refused
  ! slurm_has waiting_for_channels || state=waiting
  wait_until prints "[[$stuck,\"completing\",[1]],[$running,\"running\",[2]],[$late,\"$state\",[]]]" \
    status_of '[.jobs[] | select(.domains == ["a"]) | [.job_id, .state, .channels]] | sort'
  wait_until prints '[["a","n1,n3",2,2,0,0],["b","n2",2,0,1,1]]' status_of '[.domains[] | [.name, .nodes, .size, .held, .resting, .free]]'
  wait_until sh -c "sfabric status | grep -E '^$stuck +alice +completing .* holds channel 1$'"
  run -0 as bob sfabric status
  assert_line --regexp "^$late +bob +$state .* a +no IMEX channel"
  assert_line --partial 'hidden but not fenced'
  run -0 sfabric status --job "$running"
  assert_line --partial "Job $running of alice has held channel 2 on n1 since"

  touch /scratch/let-go
  wait_until job_has_ended "$stuck"
  wait_until -t 5 sh -c "sfabric status --job $stuck | grep 'released channel 1 on n1'"
  run -1 sfabric status --job 999
  assert_output --partial 'holds no channel'
}

@test "a healthy cluster of a hundred racks fits a screen, and unhealthy nodes are grouped" {
  channel_cluster 3 NodeFeaturesPlugins=node_features/fabric
  add_made_up_nodes 'gb[001-100]'
  { seq -f 'gb%03g' 100 | sed 's/.*/ImexDomain=r& Nodes=&/' && echo 'Expect=rdma_ib Nodes=n[1-3]'; } | write_conf fabric.conf
  for node in n1 n2 n3; do add_adapter $node 0 ib; done
  start_cluster
  wait_until sfabric status
  (($(sfabric status | wc -l) <= 24))
  assert_equal "$(status_of '[(.domains | length), .unhealthy]')" '[100,[]]'
  for node in n1 n3; do
    set_port $node mlx5_0 down
    run -2 on_node $node sfabric check --update --drain
  done
  run -0 sfabric status
  assert_line --regexp '^n\[1,3\] +drained: mlx5_0 port 1'
}

@test "status says that the controller is down, or that its file is stale" {
  channel_cluster 1
  start_cluster
  job=$(start_job alice)
  wait_until sfabric status --job "$job"
  stop_slurmctld
  run -1 sfabric status
  assert_line --index 0 --partial 'slurmctld on head is down'
  start_slurmctld
  wait_until prints '["up",1]' status_of '[.controller.state, .domains[0].held]'
  kill_slurmctld
  sleep 6
  run -1 sfabric status
  assert_line --index 0 --partial 'this status is stale'
  assert_equal "$(sfabric metrics | grep -v '^#')" 'slurm_fabric_controller_up 0'
}

@test "history takes ids as users type them, users, channels and sacct's times" {
  channel_cluster 2
  start_cluster
  array=$(submit alice --array=4-6 --wrap true)
  wait_until prints '' squeue --noheader
  het=$(submit bob -n1 : -n1 --wrap true)
  wait_until prints '' squeue --noheader
  run ! as bob srun --network=$'imex-channels=\e"\t' true
  wait_until prints 11 sh -c 'sfabric history --json | jq ".events | length"'
  granted='select(.event == "granted") | .job'
  assert_equal "$(events "$granted" --job "$array")" "${array}_4 ${array}_5 ${array}_6"
  assert_equal "$(events "$granted" --job "${array}_[5-9],$het+1")" "${array}_5 ${array}_6 $het+1"
  assert_equal "$(events "$granted" --user bob --channel 4 --since now-1hour --until now)" "$het+0 $het+1"
  assert_equal "$(events .event --job "${array}_4" --since today)" 'granted released'
  assert_equal "$(events .event --until "$(date -d '1 hour ago' +%FT%R)")" ''
  run -0 sfabric history
  assert_line --regexp '^[-0-9]{10}T[:0-9]{8}  refused .* bob .*imex-channels'
  refute_output --partial $'\e'
  for mistake in --since=soon --job=1_x --user=nobody2 --channel=x; do run -2 sfabric history $mistake; done
}

@test "history has each event once through kill -9, a restart and a failover" {
  channel_cluster 1
  add_backup_controller
  start_cluster
  first=$(start_job alice) second=$(start_job bob)
  wait_until_saved "$second"
  cp -a /var/lib/slurm/state/job_state /scratch/
  end_job "$first"
  wait_until prints 'granted released' events .event --job "$first"
  # As if it had died before it saved the job's end.
  stop_slurmctld backup
  kill_slurmctld
  cp -a /scratch/job_state /var/lib/slurm/state/
  start_slurmctld
  wait_until sfabric status --job "$first"
  scancel "$first" || true
  wait_until job_has_ended "$first"
  restart_slurmctld
  start_slurmctld backup
  take_over
  end_job "$second"
  wait_until prints "granted$first granted$second released$first released$second" events '.event + .job'
}

@test "with PrivateData other users see the pools and no job, also from a login node" {
  channel_cluster 1
  make_nodes login
  install -d -o slurm /scratch/shared
  write_conf fabric.conf StatusDir=/scratch/shared
  start_cluster
  job=$(start_job alice)
  wait_until on_node login as bob sfabric status --job "$job"
  on_node login as bob sfabric history | grep alice
  slurm_conf PrivateData=jobs
  restart_slurmctld
  wait_until not on_node login as bob sfabric status --job "$job"
  wait_until sfabric status
  run -0 on_node login as bob sfabric status
  assert_line --regexp '^\(default\) +2047 +1 '
  assert_line --partial 'with PrivateData only root and SlurmUser may'
  run -1 on_node login as bob sfabric history
  run -2 as bob grep -r alice /scratch/shared/fabric_{jobs,history}
}

@test "a folder that is missing, full or hangs holds up no job, and nothing is lost" {
  channel_cluster 1
  write_conf fabric.conf StatusDir=/scratch/later
  start_cluster
  assert_equal "$(next_channel)" channel1
  wait_until logged slurmctld '/scratch/later: cannot open.*jobs are not affected'
  run -1 sfabric status
  assert_output --partial 'set StatusDir'

  mount --mkdir -t tmpfs -o size=1m,mode=777 small /scratch/later
  wait_until prints 'granted released' events .event
  head -c 970000 /dev/zero >/scratch/later/ballast
  assert_equal "$(next_channel)" channel2
  wait_until sh -c 'sfabric status | grep "almost full"'
  rm /scratch/later/ballast
  wait_until prints 'granted released granted released' events .event

  # Opening this for writing waits for a reader that never comes.
  for thread in "/proc/$(daemon_pid head slurmctld)"/task/*; do mkfifo -m 666 "/scratch/later/.fabric_status.${thread##*/}"; done
  wait_until not sfabric status
  assert_equal "$(next_channel)" channel3
  stop_slurmctld
  logged slurmctld 'StatusDir does not answer'
  umount /scratch/later
}
