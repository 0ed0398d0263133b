# sfabric address against the kernel's netlink and PCI code. The drivers are stand-ins.
# slurm: 24.11

load helpers

readonly PREFIX=80:00:02:08:fe:80:00:00:00:00:00:00
readonly GUIDS=/sys/module/ipoib_vf_stand_in/parameters

teardown_file() {
  [[ ! -d $GUIDS ]] || rmmod ipoib_vf_stand_in
}

address_of() {
  cat "/sys/class/net/$1/address"
}

@test "a change reaches the interface, and a refusal or a dry run does not" {
  add_ipoib_interface
  run -0 sfabric address ib0 00:11:22:33:44:55:66:AB
  assert_equal "$(address_of ib0)" $PREFIX:00:11:22:33:44:55:66:ab
  run -0 sfabric address ib0 $PREFIX:01:02:03:04:05:06:07:08
  run -0 ip link show ib0
  assert_output --partial $PREFIX:01:02:03:04:05:06:07:08

  run -0 sfabric address --dry-run ib0 00:11:22:33:44:55:66:77
  run -1 sfabric address ib0 00:00:00:00:00:00:00:00
  assert_output --partial 'must not be zero'
  run -1 as alice sfabric address ib0 00:11:22:33:44:55:66:77
  assert_output --partial 'only root'
  run -1 sfabric address lo 00:11:22:33:44:55:66:77
  assert_output --partial 'not an InfiniBand interface'
  run -0 sfabric address ib0
  assert_line --regexp "^ib0 +$PREFIX:01:02:03:04:05:06:07:08\$"
}

@test "a virtual function gets its GUIDs through its card, and its old ones back after a failure" {
  insmod /stand-ins/ipoib_vf_stand_in.ko
  echo 2 >/sys/class/net/card1/device/sriov_numvfs

  run -0 sfabric address vf1 00:00:00:00:00:00:01:02
  assert_line 'done: set the node GUID of virtual function 1 of card1 to 00:00:00:00:00:00:01:02'
  assert_equal "$(address_of vf1)" $PREFIX:00:00:00:00:00:00:01:02
  assert_equal "$(cut -d, -f1-2 $GUIDS/{node,port}_guids | xargs)" '0,258 0,258'

  run -1 sfabric address vf1 00:00:00:00:00:00:0b:ad
  assert_output --regexp '/bind: .*; the old state is restored$'
  assert_equal "$(address_of vf1)" $PREFIX:00:00:00:00:00:00:01:02
  assert_equal "$(cut -d, -f1-2 $GUIDS/{node,port}_guids | xargs)" '0,258 0,258'
}
