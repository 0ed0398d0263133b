# The row "rxe" of the benchmark, which runs in the kernel tier's virtual machine.

load ../kernel/helpers

@test "sfabric and ibv_devinfo take turns on four rxe devices" {
  for index in 0 1 2 3; do
    add_rxe "rxe$index" "net$index" "192.0.2.$((index + 1))/32"
  done
  assert_equal "$(sfabric probe --json | jq '.rdma.devices | length')" 4
  assert_equal "$(ibv_devinfo -v | grep -c '^hca_id:')" 4
  for _ in {1..60}; do
    /build/tests/bench/stopwatch '# sfabric' sfabric probe >&3
    /build/tests/bench/stopwatch '# ibv_devinfo' ibv_devinfo -v >&3
  done
}
