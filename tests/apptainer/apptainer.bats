# An Apptainer container has its step's channel and devices, and no others.
# tests/stages/conda runs this on the cluster tier's sandbox.
# slurm: step_plugins

load ../cluster/helpers
load ../cluster/channels
load ../cluster/hardware
load ../cluster/entrances

setup_file() {
  cluster_with_devices
  start_cluster
  on_node n1 mknod -m 666 "$CHANNELS/channel0" c "$IMEX_MAJOR" 0
  # The image is a folder that borrows the sandbox's programs.
  mkdir -p image/{dev,etc,home,proc,scratch,sys,tmp,usr,var/tmp}
  cp -P /bin /lib* image/
  touch image/etc/{passwd,group,hosts,resolv.conf}
  write_script inside <<END
test ! -e /etc/slurm && echo "\$SLURM_IMEX_CHANNEL" "\$(/scratch/view)"
cat $CHANNELS/* 2>&1 | sed 's/.*: //'
END
}

# in_apptainer [OPTION...]
in_apptainer() {
  as alice srun --gres=rdma:1,dsa:1 "$APPTAINER" --silent exec --no-mount bind-paths \
    --bind /usr,/scratch "$@" /scratch/image /scratch/inside
}

# No driver is behind the node, so ENXIO is as far as an allowed open gets.
@test "by default the container has the step's view" {
  run -0 in_apptainer
  assert_line --index 0 --regexp '^([1-9]) channel\1 uverbs0 wq0.0$'
  assert_line --index 1 'No such device or address'
}

@test "with --contain it has the folders that are bound" {
  run -0 in_apptainer --contain --bind "$CHANNELS,/dev/infiniband"
  assert_line --index 0 --regexp '^([1-9]) channel\1 uverbs0$'
  assert_line --index 1 'No such device or address'
}
