# A container that a step starts has the step's channel and devices, and no others.
# slurm: step_plugins
# packages: crun podman
# sandbox: --cgroup-v1

load helpers
load channels
load hardware
load entrances

setup_file() {
  cluster_with_devices
  cp /src/contrib/examples/oci.conf /etc/slurm/
  constrain_devices
  start_cluster
  # Another job holds the first channel and the first of each device.
  start_job bob --gres=rdma:1,dsa:1,render:1
}

teardown() {
  [[ -n ${BATS_TEST_COMPLETED-} ]] || show_logs
  scancel --user=alice
}

@test "crun gives a container the step's folders that its bundle binds" {
  make_bundle /scratch/view "$CHANNELS" /dev/infiniband /dev/dsa /dev/dri
  run -0 as alice srun --gres=rdma:1,dsa:1 "${CRUN[@]}" run --bundle=/scratch/bundle own
  assert_output --regexp '^channel[2-9] uverbs1 wq0.1$'
}

@test "the channel opens in the container, whose root cannot uncover the host's folder" {
  write_script inside <<END
cat $CHANNELS/*
umount $CHANNELS 2>/dev/null
ls $CHANNELS
END
  on_node n1 mknod "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  make_bundle /scratch/inside "$CHANNELS"
  run -0 as alice srun "${CRUN[@]}" run --bundle=/scratch/bundle inside
  # No driver is behind the node, so this is as far as an allowed open gets.
  assert_line --regexp 'channel[2-9]: No such device or address$'
  refute_output --partial channel0
}

@test "rootless podman gives a container the step's folders, if no other step shares its runtime folder" {
  make_bundle /bin/false
  # A container may mount a /proc only where an uncovered one is in sight.
  on_node n1 mount --mkdir -t proc proc /var/spool/proc
  write_script podman <<END
export XDG_RUNTIME_DIR=/scratch/podman-\$1 && mkdir -p "\$XDG_RUNTIME_DIR"
exec podman --log-level=fatal --storage-driver=vfs --root="\$XDG_RUNTIME_DIR/root" run --rm --cgroups=disabled --network=host \\
  -v /usr:/usr -v /scratch:/scratch -v $CHANNELS:$CHANNELS -v /dev/infiniband:/dev/infiniband \\
  --rootfs /scratch/bundle/rootfs sh -c "\$2"
END
  job=$(start_job alice --gres=rdma:1 --network=imex-channels=2)
  step=(timeout 30 srun --jobid="$job" --overlap)
  as alice "${step[@]}" ./podman first 'trap exit TERM; /scratch/view >/scratch/first; sleep 30 & wait' &>/dev/null &
  wait_until test -s first
  assert_equal "$(<first)" "$(as alice "${step[@]}" ./view)"
  run -0 as alice "${step[@]}" --imex-channel=2 ./podman second "/scratch/view; cat $CHANNELS/*; grep devices /proc/self/cgroup"
  assert_line "$(as alice "${step[@]}" --imex-channel=2 ./view)"
  assert_line --partial 'No such device or address'
  assert_line --partial "job_$job/step_2"
  # podman joins the mount namespace of the first one that used the folder.
  run -0 as alice "${step[@]}" --imex-channel=2 ./podman first /scratch/view
  assert_output "$(<first)"
}

@test "with the example oci.conf, --container needs nothing of the bundle" {
  make_bundle /bin/false
  run -0 as alice srun -n2 --gres=rdma:1,render:1 --container=/scratch/bundle \
    sh -c 'test ! -e /etc/slurm && echo "$SLURM_IMEX_CHANNEL" "$(/scratch/view)"'
  assert_line --index 0 --regexp '^([2-9]) channel\1 renderD129 uverbs1$'
  assert_line --index 1 "${lines[0]}"
  assert_equal ${#lines[@]} 2
  wait_until prints '' on_node n1 find /var/spool/slurmd -name 'oci-*'
}

@test "so does a batch script in a container" {
  make_bundle /bin/false
  run -0 run_batch alice --gres=dsa:1 --container=/scratch/bundle --wrap 'test ! -e /etc/slurm && /scratch/view'
  assert_output --regexp '^channel[2-9] wq0.1$'
}
