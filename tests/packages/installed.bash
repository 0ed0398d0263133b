# What the tests of each way to install have in common. Nothing of ours is installed when a file
# starts; /build has the tarball from `make dist`.
# shellcheck disable=SC2034  # the test files read these variables

load ../cluster/helpers
load ../cluster/channels

TARBALL=$(echo /build/slurm-fabric-*.tar.gz)
PLUGINS=$(dirname /usr/lib/*/slurm-wlm/libslurmfull.so)
SLURM_VERSION=$(dpkg-query -W -f '${source:Upstream-Version}' libslurm-dev)

# Every build here has the flags that would bind the plugins at once, as some distributions do.
# The compiler and its C++ flags are all alike, so that the builds can share ccache's work.
export PATH=/usr/lib/ccache:$PATH CXX=g++ CCACHE_SLOPPINESS=locale
LIKE_SOURCE=--enable-dependency-tracking
STRICT_FLAGS=('CFLAGS=-O0 -fno-plt -flto' 'CXXFLAGS=-O0 --param=ggc-min-heapsize=1000000' CPPFLAGS=
  'LDFLAGS=-Wl,-z,relro -Wl,-z,now')

unpack_tarball() {
  mkdir /scratch/source && tar -C /scratch/source --strip-components=1 -xf "$TARBALL"
}

# Every file and folder where an installation might put or change one.
list_system() {
  find /etc /opt /usr \( -type d -printf '%p/\n' \) -o -printf '%p %s %T@\n' |
    grep -v '^/etc/ld.so.cache ' | sort
}

assert_complete() {
  local file private
  for file in "$PLUGINS"/{switch_fabric,spank_fabric,node_features_fabric,gres_{rdma,dsa,iaa,render}}.so \
    /usr/share/bash-completion/completions/sfabric /usr/share/doc/slurm-fabric/README.md; do
    assert [ -f "$file" ]
  done
  for file in /src/doc/*.[1-8]; do
    assert compgen -G "/usr/share/man/man${file##*.}/${file##*/}*"
  done
  for file in /src/doc/*.md; do
    cmp "$file" "/usr/share/doc/slurm-fabric/doc/${file##*/}"
  done
  diff -r /src/contrib/examples /usr/share/doc/slurm-fabric/examples
  diff -r /src/contrib/monitoring /usr/share/doc/slurm-fabric/monitoring
  mapfile -t private < <(find /usr/lib* -path '*/slurm-fabric/*.so')
  run -0 readelf --section-headers /usr/bin/sfabric "$PLUGINS"/{*fabric,gres_rdma}.so "${private[@]}"
  refute_output --regexp '\.symtab|\.debug_info'
  run -0 sfabric --version
}

# Two users' jobs on two nodes, with the installed example configuration.
assert_main_job() {
  local examples=/usr/share/doc/slurm-fabric/examples first second
  # Builds take turns at a low priority, but a cluster has deadlines.
  renice -n 0 -p "$BASHPID"
  new_cluster 2
  cat "$examples/slurm.conf" >>/etc/slurm/slurm.conf
  cp "$examples"/{plugstack,fabric}.conf /etc/slurm/
  load_imex_driver
  start_cluster
  write_show
  first=$(start_job alice -N2)
  second=$(start_job bob -N2)
  run -0 as alice srun --jobid="$first" --overlap /scratch/show
  assert_output $'[channel1] 1 1\n[channel1] 1 1'
  run -0 as bob srun --jobid="$second" --overlap /scratch/show
  assert_output $'[channel2] 2 2\n[channel2] 2 2'
  run -0 node_field n1 Features
  assert_output --partial imex
  stop_cluster
}
