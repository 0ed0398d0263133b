# The tour that contrib/demo gives.
# slurm: step_plugins

load helpers

@test "the demo shows channels, features, adapters and a fault" {
  run -0 /src/tests/demo/run tour
  assert_output --partial 'is a stand-in'
  assert_output --partial $'n1: channel1\nn2: channel1\n'
  assert_output --partial $'n1: channel2\nn2: channel2\n'
  assert_output --partial $'ls -l /dev/nvidia-caps-imex-channels\ntotal 0\n'
  assert_output --partial $'--constraint=rdma_roce_v2 hostname\nn3\n'
  assert_line --regexp '^\(default\) +2047 +2 +0 +2045 +ALL$'
  assert_line 'rdma_cm umad0 uverbs0 NCCL_IB_HCA==mlx5_0:1'
  assert_line 'rdma_cm umad1 uverbs1 NCCL_IB_HCA==mlx5_1:1'
  assert_line --regexp '^channels +passed +n\[1-2\] '
  assert_line --regexp '^fence +failed +n\[1-2\] '
  assert_line --partial 'critical: rdma_ib_400g_x2 is expected but missing'
}

@test "the demo's shell has a running cluster" {
  # On a line of its own, `exit` could go to srun, which reads what is typed ahead.
  run -0 /src/tests/demo/run shell <<<'as alice srun -N3 ls /dev/nvidia-caps-imex-channels; exit'
  assert_equal "$(grep -c channel1 <<<"$output")" 3
}
