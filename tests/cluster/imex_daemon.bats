# ImexDaemon=job, without systemd. Most cases are faults that the clouds' prolog scripts have had.
# slurm: step_plugins

load helpers
load channels
load hardware
load nvlink

setup_file() {
  nvlink_cluster 5
  put_in_clique "$RACK_A" n1 n2 n3 n4
  put_in_clique "$RACK_B" n5
  slurm_conf 'NodeName=n2 NodeAddr=n2-data'
  sed -i 's/ n2$/ n2 n2-data/' /etc/hosts
  write_conf fabric.conf ImexAutoDomains=yes ImexDaemon=job ImexDaemonTimeout=6
  cp /etc/nvidia-imex/config.cfg /scratch/
  start_cluster
}

teardown() {
  local node
  after_test
  wait_until prints '' imex_daemons
  for node in $(compute_nodes); do
    set_fault "$node"
    [[ $(node_state "$node") == idle ]] || scontrol update "NodeName=$node" State=RESUME
    wait_until prints idle node_state "$node"
  done
  cmp /scratch/config.cfg /etc/nvidia-imex/config.cfg
  run -1 grep 'second daemon' /scratch/imex/events
  : >/scratch/imex/events
}

drained() { sinfo --noheader --states=drain --format=%N; }

# keeper_of NODE: fails until the keeper has adopted the daemon.
keeper_of() {
  local daemon parent
  read -r daemon _ <"/scratch/imex/$1.state"
  parent=$(($(ps -o ppid= "$daemon")))
  prints sfabric ps -o comm= "$parent" && echo "$parent"
}

@test "every member has the same list, and all are ready before the first step on any" {
  echo site-list >"$(node_root n1)$MEMBERS"
  set_fault n3 slow
  run -0 run_batch alice --exclusive -w 'n[1-3,5]' --wrap 'cut -d" " -f2 /scratch/imex/*.state'
  assert_output $'READY\nREADY\nREADY'
  for node in n1 n2 n3; do assert_equal "$(</scratch/imex/$node.members)" "$(addresses_of n1 n2 n3)"; done
  assert_equal "$(imex_daemons)" ''
  assert_equal "$(on_node n1 cat "$MEMBERS")" site-list
  on_node n2 test ! -e "$MEMBERS"
}

@test "two jobs in one rack have daemons and channels of their own, and outlive a dead tray" {
  first=$(start_job alice --exclusive -w 'n[1-2]' --no-requeue)
  second=$(start_job bob --exclusive -w 'n[3-4]')
  assert_not_equal "$(channel_of "$first")" "$(channel_of "$second")"
  assert_equal "$(</scratch/imex/n4.members)" "$(addresses_of n3 n4)"
  kill_slurmd n2
  scontrol update NodeName=n2 State=DOWN Reason=failed
  wait_for_job "$first" NODE_FAIL
  start_slurmd n2
  wait_until prints 'n3 n4' imex_daemons
  assert_equal "$(grep -c '^n[34]' /scratch/imex/events)" 2
}

@test "jobs that follow each other never overlap their daemons" {
  for _ in 1 2 3; do job=$(submit alice --exclusive -w 'n[1-2]' --wrap 'srun true'); done
  wait_for_job "$job" COMPLETED
  assert_equal "$(sed -n 's/^n1 //p' /scratch/imex/events | xargs)" 'start stop start stop start stop'
}

@test "the daemon outlives a restart of slurmd, and stops at a requeue and at a cancel" {
  job=$(start_job alice --exclusive -w 'n[1-2]' --requeue)
  restart_slurmd n1
  run -0 as alice srun --jobid="$job" --overlap nvidia-imex-ctl -q
  assert_output $'READY\nREADY'
  scontrol requeue "$job"
  hurry_requeued "$job"
  wait_until prints 'start stop start' sh -c "sed -n 's/^n1 //p' /scratch/imex/events | xargs"
  end_job "$job"
  assert_equal "$(imex_daemons)" ''
}

@test "a daemon whose keeper was killed is stopped by the next job's" {
  # On n1 the daemon is ready before the process that forked it has gone.
  set_fault n1 lingering
  job=$(start_job alice --exclusive -w 'n[1-2]')
  wait_until keeper_of n1
  kill -KILL "$(keeper_of n1)" "$(keeper_of n2)"
  end_job "$job"
  as bob srun --exclusive -w 'n[1-3]' true
  for node in n1 n2; do assert_equal "$(</scratch/imex/$node.members)" "$(addresses_of n1 n2 n3)"; done
}

@test "a job on shared nodes, on one node or alone in its rack starts no daemon, and hears why" {
  run -0 as alice srun -w 'n[1-2]' printenv NCCL_MNNVL_ENABLE
  assert_output --partial 'submit it with --exclusive'
  assert_line 0
  run -0 as alice srun --exclusive -w 'n[1,5]' true
  assert_output --partial 'no other node of this job is in the NVLink domain of n1'
  run -0 as alice srun --exclusive -w n1 true
  assert_output ''
  assert_equal "$(</scratch/imex/events)" ''
}

@test "a daemon that the site runs is left alone" {
  for node in n1 n2; do
    addresses_of n1 n2 n3 >"$(node_root $node)$MEMBERS"
    on_node $node nvidia-imex -c /etc/nvidia-imex/config.cfg 4>&-
  done
  run -0 as alice srun --exclusive -w 'n[1-2]' true
  assert_output --partial 'that Slurm did not start is running on n1, and is left as it is'
  wait_until prints '' squeue --noheader
  assert_equal "$(imex_daemons)" 'n1 n2'
  for node in n1 n2; do kill "$(cut -d' ' -f1 /scratch/imex/$node.state)"; done
}

# refused_for FAULT TEXT
refused_for() {
  set_fault n2 "$1"
  run ! as alice srun --exclusive -w 'n[1-2]' -N2 sh -c 'echo ran on $(hostname)'
  assert_output --partial "the IMEX daemon on n2 $2"
  refute_output --partial 'ran on n2'
  assert_equal "$(drained)" n2
}

@test "a daemon that crashes drains only its node, and the user sees its log" {
  refused_for crash 'ended before it was ready; /run/nvidia-imex.log ends: the driver has another version'
  refute_output --partial 'ran on'
}

@test "a daemon that is never ready shows its state" {
  refused_for never-ready 'is not ready after 6 s (INIT_GPU)'
  assert_output --partial 'waiting for the fabric manager'
}

@test "a control program that hangs holds nothing up for ever" {
  set_fault n1 hang-N
  run -0 as alice srun --exclusive -w 'n[1,3]' true
  assert_output --partial 'nvidia-imex-ctl -N gives no answer on n1'
  set_fault n1
  refused_for hang 'is not ready after 6 s (nvidia-imex-ctl did not answer'
}

@test "a daemon that dies under its job is reported, and one that will not stop is killed" {
  set_fault n1 deaf
  job=$(start_job alice --exclusive -w 'n[1-2]')
  kill -KILL "$(cut -d' ' -f1 /scratch/imex/n2.state)"
  wait_until prints n2 drained
  wait_until grep 'the IMEX daemon on n2 has died' "/scratch/job-$job.out"
  end_job "$job"
  assert_equal "$(imex_daemons) $(drained)" ' n2'
}

@test "sfabric check warns of a port that the kernel may give away" {
  sed s/1101/50000/ /scratch/config.cfg >/etc/nvidia-imex/config.cfg
  run on_node n1 sfabric check
  cp /scratch/config.cfg /etc/nvidia-imex/
  assert_output --partial 'add 50000 to net.ipv4.ip_local_reserved_ports'
}
