# What a release stored opens in the next, and what cannot be read harms no other job.
# slurm: step_plugins

load helpers
load channels

@test "plugins can be replaced, and the daemons restarted, under running jobs" {
  channel_cluster 2
  small_pool 3
  start_cluster
  job=$(submit alice -N2 --wrap "ls $CHANNELS; until [ -e upgraded ]; do sleep 0.1; done; srun ls $CHANNELS")
  wait_until grep -q channel1 "job-$job.out"
  # As a package manager does: new files under the old names.
  for file in /usr/lib/slurm-fabric/*.so /usr/lib/*/slurm-wlm/*_fabric.so; do
    cp "$file" "$file.new" && mv "$file.new" "$file"
  done
  grep -q 'switch_fabric.so (deleted)' "/proc/$(daemon_pid head slurmctld)/maps"
  assert_equal "$(channel_of "$job")" channel1
  restart_slurmctld
  restart_slurmd n1
  restart_slurmd n2
  assert_equal "$(next_channel)" channel2
  touch upgraded
  wait_for_job "$job" COMPLETED
  assert_equal "$(job_output "$job")" $'channel1\nchannel1\nchannel1'
}

# Overwrites a byte of each Grant in the saved jobs, counting from its tag.
patch_saved_grants() {
  local state=/var/lib/slurm/state/job_state offsets offset
  mapfile -t offsets < <(grep --byte-offset --only-matching --text SFGR $state | cut -d: -f1)
  for offset in "${offsets[@]}"; do
    printf '%b' "$2" | dd of=$state bs=1 seek=$((offset + $1)) conv=notrunc status=none
    [[ ${3-} == with-checksum ]] || continue
    local size checksum
    size=$(($(od -An -tu4 --endian=big -j $((offset - 4)) -N4 $state) - 4))
    # gzip ends with the CRC-32 of its input.
    checksum=$(tail -c +$((offset + 1)) $state | head -c $size | gzip | tail -c8 | od -An -tx4 -N4)
    printf '%b' "$(sed 's/ //; s/../\\x&/g' <<<"$checksum")" |
      dd of=$state bs=1 seek=$((offset + size)) conv=notrunc status=none
  done
}

check_unreadable_grant() {
  channel_cluster 2
  small_pool 3 'ImexDomain=a Nodes=n1' 'ImexDomain=b Nodes=n2'
  start_cluster
  job=$(start_job alice -w n1)
  stop_slurmctld
  patch_saved_grants "${@:2}"
  rm /var/lib/slurm/state/fabric_channels
  start_slurmctld
  run ! channel_of "$job"
  assert_output --partial "$1"
  assert_equal "$(next_channel -w n2)" channel1
  logged slurmctld "error: slurm-fabric: job $job: $1.*cancel it"
  run ! as bob srun --immediate=1 -w n1 true
  end_job "$job"
  assert_equal "$(next_channel -w n1)" channel1
  refute_drained
}

@test "a damaged Grant refuses its own steps and closes only its domain" {
  check_unreadable_grant "the job's channel Grant is damaged" 12 '\xff'
}

@test "a Grant from a later release does the same" {
  check_unreadable_grant "the job's channel Grant has format 9" 4 '\x09' with-checksum
}

# switch_to TYPE: the steps of doc/migrating.md.
switch_to() {
  scontrol update PartitionName=all State=DOWN
  waiting=$(submit bob -N2 --wrap "srun ls $CHANNELS")
  wait_until prints '' squeue --noheader --states=CONFIGURING,RUNNING,SUSPENDED,COMPLETING
  slurm_conf "SwitchType=$1"
  restart_slurmctld
  restart_slurmd n1
  restart_slurmd n2
  scontrol update PartitionName=all State=UP
  wait_for_job "$waiting" COMPLETED
  assert_equal "$(job_output "$waiting")" $'channel1\nchannel1'
}

@test "a cluster moves from switch/nvidia_imex and back, and keeps its pending jobs" {
  channel_cluster 2 SwitchType=switch/nvidia_imex SwitchParameters=imex_channel_count=16
  start_cluster
  as alice srun -N2 true
  switch_to switch/fabric
  switch_to switch/nvidia_imex
  refute_drained
}
