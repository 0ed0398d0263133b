# Real RDMA devices and render nodes work in a job that holds them, and the others are closed to it.
# slurm: step_plugins

load helpers
load ../cluster/channels
load ../cluster/entrances

setup_file() {
  add_rxe rxe0 net0 192.0.2.1/24
  add_rxe rxe1 net1 203.0.113.1/24
  add_render_nodes
  # As udev would.
  chmod 666 /dev/infiniband/{uverbs*,rdma_cm}
  # Nodes that the view does not hide, and only Slurm's cgroup can close.
  cp -a /dev/infiniband/uverbs* /dev/dri/renderD* .
  chmod 666 renderD*
  channel_cluster 1 GresTypes=rdma,render 'NodeName=n1 Gres=rdma:2,render:2'
  constrain_devices
  write_conf fabric.conf SoftRdma=yes
  sfabric gres | write_conf gres.conf
  start_cluster
}

@test "a job with one of two adapters lists and uses that one, and cannot open the other" {
  start_job bob --gres=rdma:1
  write_script pingpong <<'END'
ibv_devices | awk 'NR > 2 { print "listed", $1 }'
ibv_devinfo -d rxe0
head -v -c 0 /scratch/uverbs*
ibv_rc_pingpong -d rxe1 -g 1 -n 10 &
until ss -Hltn 'sport = 18515' | grep -q .; do kill -0 $! || exit; sleep 0.2; done
ibv_rc_pingpong -d rxe1 -g 1 -n 10 127.0.0.1 && wait $!
END
  run -0 as alice srun --gres=rdma:1 /scratch/pingpong
  assert_equal "$(grep ^listed <<<"$output")" 'listed rxe1'
  assert_line --partial "IB device 'rxe0' wasn't found"
  assert_line --regexp 'uverbs0.*Operation not permitted'
  assert_line '==> /scratch/uverbs1 <=='
  assert_equal "$(grep -c '^10 iters in' <<<"$output")" 2
}

@test "a task that is confined to one adapter lists only that one" {
  run -0 as alice srun -n2 --tres-per-task=gres/rdma:1 sh -c 'echo $(ibv_devinfo 2>&1 | grep -i "hca_id\|failed")'
  assert_equal "$(sort <<<"$output")" $'hca_id: rxe0\nhca_id: rxe1'
}

@test "a batch script opens its render node, though the host's is root's alone, and no other" {
  assert_equal "$(stat -c %a /dev/dri/renderD129)" 600
  # Units are ordered by bus address, and vgem, which has none, comes first.
  run -0 run_batch alice --gres=render:1 --wrap 'head -v -c 0 /dev/dri/*; head -c 0 /scratch/renderD128; ibv_devices'
  assert_line --index 0 '==> /dev/dri/renderD129 <=='
  assert_line --index 1 --regexp '/scratch/renderD128.*Operation not permitted'
  refute_output --partial rxe
}
