# The virtual machine itself: the other files rely on all this.
# slurm: step_plugins

load helpers

@test "Slurm confines a step with cgroup v2" {
  new_cluster 1
  constrain_devices
  load_imex_driver --channels 2
  for minor in 0 1 2; do
    mknod -m 666 "/scratch/thing$minor" c "$IMEX_MAJOR" "$minor"
  done
  slurm_conf GresTypes=thing 'NodeName=n1 Gres=thing:2'
  write_conf gres.conf 'Name=thing File=/scratch/thing[0-1]'
  start_cluster

  run -0 as alice srun --gres=thing:1 bash -c 'for thing in thing?; do : <$thing && echo $thing opens; done; true'
  assert_line 'thing0 opens'
  assert_line --partial 'thing1: Operation not permitted'
  assert_line --partial 'thing2: No such device or address'
}

@test "the emulated devices appear" {
  add_rxe rxe0 net0 192.0.2.1/24
  add_virtual_functions eth1 2
  add_render_nodes
  add_ipoib_interface

  run -0 ibv_devinfo
  assert_output --partial PORT_ACTIVE
  assert [ -d /sys/class/net/eth1/device/virtfn1/physfn ]
  assert [ -c /dev/dri/renderD129 ]
  assert_equal "$(</sys/class/net/ib0/type)" 32
}
