# Takes the sanitized plugins through their hooks in real daemons. The asan stage runs this.

load ../cluster/helpers
load ../cluster/channels
load ../cluster/hardware
load ../cluster/entrances

REPORTS=/scratch/reports

setup_file() {
  install -d -m 1777 $REPORTS
  # Slurm's own programs leak, and end without freeing.
  export ASAN_OPTIONS=detect_leaks=0:log_path=$REPORTS/asan UBSAN_OPTIONS=log_path=$REPORTS/ubsan
  # The runtime must be a program's first library. Preloading it would reach every shell as well.
  # It looks for C++'s way to throw only as it starts.
  local program library
  for program in slurmctld slurmd slurmstepd srun sbatch salloc; do
    for library in libstdc++.so.6 "$(gcc -print-file-name=libasan.so)"; do
      patchelf --add-needed "$library" "$(realpath "$(PATH=/usr/sbin:/usr/bin command -v $program)")"
    done
  done
}

teardown() {
  after_test
  stop_slurmd n1
  stop_slurmctld
  run -0 find $REPORTS -type f -exec cat {} \; -delete
  assert_output ''
}

@test "every plugin serves jobs, refusals and restarts with no report from a sanitizer" {
  # The components of a heterogeneous job cannot share a node.
  NODE_COUNT=2 cluster_with_devices NodeFeaturesPlugins=node_features/fabric SlurmctldParameters=enable_stepmgr
  start_cluster
  for plugin in switch_fabric spank_fabric node_features_fabric gres_rdma; do
    nm --dynamic /usr/lib/*/slurm-wlm/$plugin.so | grep -q __asan_load
  done
  job=$(start_job alice -n2 --gres=rdma:2,dsa:1,render:1 --network=imex-channels=2)
  run -0 as alice srun --jobid="$job" --overlap -n2 --gres=rdma:1,dsa:1,render:1 --imex-channel=2 /scratch/view
  assert_line --index 1 'channel2 renderD128 uverbs0 wq0.0'
  run ! channel_of "$job" --imex-channel=5
  assert_output --partial 'is beyond'
  restart_slurmctld
  reconfigure
  assert_equal "$(channel_of "$job")" channel1
  assert_equal "$(run_batch bob -n1 : -n1 --wrap /scratch/view)" channel3
  on_node n1 sfabric check --update || (($? == 1))
}

@test "so do they under the tmpfs plugin, and without the SPANK line" {
  cluster_with_devices
  use_job_tmpfs
  start_cluster
  assert_equal "$(run_batch alice --gres=rdma:1 --wrap 'srun /scratch/view')" 'channel1 uverbs0'
  write_conf plugstack.conf ''
  reconfigure
  assert_equal "$(run_batch alice --gres=rdma:1 --wrap 'srun /scratch/view')" 'channel2 uverbs0'
}

@test "a fault in a plugin's C would be reported" {
  channel_cluster 1
  gcc -fsanitize=address -shared -fPIC -o overrun.so "$PROGRAMS/spank_overrun.c"
  write_conf plugstack.conf 'required /scratch/overrun.so'
  run ! as alice srun true
  run -0 find $REPORTS -type f -exec cat {} \; -delete
  assert_output --partial heap-buffer-overflow
}
