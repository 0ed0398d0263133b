# sfabric verify passes what works, and fails each thing that is broken. With no cgroup v2 here, the
# fence always fails; the kernel tier has that, and RDMA.
# slurm: step_plugins
# sandbox: --cgroup-v1

load helpers
load channels
load hardware
load nvlink
load verify

# rack COUNT [SLURM_CONF_LINE...]
rack() {
  local nodes
  nvlink_cluster "$@"
  read -ra nodes < <(compute_nodes)
  put_in_clique "$RACK_A" "${nodes[@]}"
  install_cuda
  start_site_daemons "${nodes[@]}"
}

# Two GPUs, and two queues that are really /dev/null and /dev/zero, so that they open.
node_with_devices() {
  channel_cluster 1 GresTypes=gpu,dsa 'NodeName=n1 Gres=gpu:2,dsa:2'
  unload_imex_driver
  add_gpu n1 0 0x20
  add_gpu n1 1 0x21
  local queue root
  root=$(node_root n1)
  for queue in 0 1; do
    add_work_queue n1 $queue dedicated
    rm "$root/dev/dsa/wq0.$queue"
    put_device "$root" "sys/bus/dsa/devices/dsa0/wq0.$queue/dsa!wq0.$queue" "dev/dsa/wq0.$queue" 1 $((7 + queue))
  done
  { on_node n1 sfabric gres && echo 'Name=gpu File=/dev/nvidia[0-1]'; } | write_conf gres.conf
  constrain_devices
}

@test "a user's jobs share GPU memory within a job and not across, and the missing fence is found" {
  rack 3
  start_cluster
  run -2 verify_as alice
  assert_line --regexp 'jobs 2 and 3 run at once on the same nodes'
  assert_check jobs 'passed n\[1-3\]'
  assert_check channels 'passed n\[1-3\] job 1 has channel 1; job 2 has channel 2; job 3 has channel 3'
  assert_check gpu-memory 'passed n\[1-3\]'
  assert_check gpu-isolation 'passed n\[1-3\] .*CUDA_ERROR_NOT_PERMITTED'
  assert_check fence "failed n\[1-3\] the kernel lets a job reach another's channel"
  assert_check rdma 'skipped .* no RDMA port'
  assert_equal "$(jq -c '[.schema, .status]' verified)" '[1,"failed"]'

  # A driver that ignored channels.
  set_fault n2 any-channel
  run -2 verify_as alice
  assert_check gpu-isolation 'failed n2 job 6 imported the GPU memory of job 5'

  rm /usr/lib/libcuda.so.1
  run -2 verify_as alice --nodelist='n[1,3]'
  assert_check gpu-memory 'skipped n\[1,3\] libcuda.so.1: cannot open'
  assert_check gpu-isolation 'skipped .*a refusal would prove nothing'
}

@test "of 18 trays it names the one whose daemon is dead, or whose bytes are wrong, with few imports" {
  rack 18
  start_cluster
  kill "$(cut -d' ' -f1 imex/n7.state)"
  wait_until test ! -e imex/n7.state
  run -2 verify_as alice
  assert_check gpu-memory 'failed n7 .*CUDA_ERROR_SYSTEM_NOT_READY .nvidia-imex-ctl exited'
  assert_check gpu-isolation 'passed n\[1-18\]'
  (($(wc -l <imex/imports) <= 5 * 18))

  set_fault n1 corrupt
  set_fault n12 segv
  run -2 verify_as alice --nodelist='n[1-4,12]'
  assert_check gpu-memory 'failed n\[1,12\] n1: .*the bytes differ.*n12: its task hangs or has ended'
}

@test "Slurm's own plugin fails where it gives a step the host's channels, or none" {
  rack 2 SwitchType=switch/nvidia_imex
  write_conf plugstack.conf ''
  ! slurm_has batch_grants || use_job_tmpfs
  start_cluster
  run -2 verify_as alice
  assert_check channels 'failed .* has no channel'
}

@test "with a daemon for each job, the two jobs have half of the clique each" {
  nvlink_cluster 4
  put_in_clique "$RACK_A" n1 n2 n3 n4
  install_cuda
  write_conf fabric.conf ImexDaemon=job
  start_cluster
  run -1 verify_as alice
  assert_line --partial 'half of the nodes each'
  assert_check gpu-memory 'passed n\[1-4\]'
  assert_check gpu-isolation 'passed n\[3-4\]'
  assert_check fence 'skipped n\[1-4\] it needs root'
  run -2 verify_as root
  assert_check fence 'failed n\[1-4\]'
  assert_equal "$(on_node n1 ls /dev/shm)$(imex_daemons)" ''
}

@test "it takes the idle nodes of one clique, and halves them where Slurm will not share" {
  rack 4 SelectType=select/linear SelectTypeParameters=
  put_in_clique "$RACK_B" n1
  start_cluster
  run -1 verify_as alice
  assert_line --partial 'half of the nodes each'
  assert_check gpu-memory 'passed n\[2-4\]'
  assert_check gpu-isolation 'passed n4'
}

@test "a node whose devices are all confined is ok, and one whose are not, or do not open, fails" {
  node_with_devices
  start_cluster
  run -0 verify_as alice
  assert_check gres-confinement 'passed n1'
  assert_check devices 'passed n1'
  run -0 as alice sfabric verify
  assert_line --regexp '^channels +skipped +n1 +does not apply: the IMEX driver is not loaded$'
  assert_line 'status: ok'

  slurm_conf TaskPlugin=
  write_conf plugstack.conf ''
  slurm_conf SwitchType=
  restart_slurmctld
  restart_slurmd n1
  on_node n1 chmod 666 /dev/dsa/wq0.{0,1}
  run -2 verify_as alice
  assert_check gres-confinement 'failed n1 a job with gpu:1 can reach 2'
  assert_check devices 'failed n1 a job with dsa:1 can reach 2'
  on_node n1 sh -c 'rm /dev/dsa/wq0.1; mknod -m 666 /dev/dsa/wq0.1 c 61 1'
  run -2 verify_as alice
  assert_check devices 'failed n1 /dev/dsa/wq0.1 does not open: No such device'
}

@test "what cannot run is incomplete, with the reason, and no job is left" {
  channel_cluster 2
  unload_imex_driver
  start_cluster
  run -1 verify_as alice -- --qos=none --reservation=none
  assert_check jobs 'skipped n\[1-2\] sbatch: error: .*'
  run -1 verify_as alice --timeout=3 -- --begin=tomorrow
  assert_check jobs 'skipped n\[1-2\] job . still waits: BeginTime'
  scontrol update NodeName=n2 State=DRAIN Reason=repair
  run -1 verify_as alice --nodelist='n[1-2]'
  assert_check jobs 'skipped n2 it is drained'
  run -3 sfabric verify --nodelist=n9
  assert_output --partial 'correct --nodelist'
  run -3 sfabric verify n1
  assert_output --partial 'nodes follow --nodelist'
}

@test "Ctrl-C leaves no job, and the jobs of a run that is killed end by themselves" {
  rack 2
  start_cluster
  # The agents wait for it for five seconds.
  set_fault n1 hang
  for signal in INT KILL; do
    env --default-signal sfabric verify >said 2>&1 3>&- &
    wait_until pgrep --full --exact 'sleep 600'
    kill -$signal $!
    wait $! || echo "exit $?" >>said
    [[ $signal == KILL ]] || assert_equal "$(squeue --noheader)$(tail -n 2 said | xargs)" 'status: incomplete exit 1'
    wait_until prints '' squeue --noheader
  done
}
