# The Debian package, from `make deb` to its removal.
# timeout: 3600

load installed

setup_file() {
  local flag
  # The tree leaves out documentation, to save space.
  sed -i '/^path-exclude/d' /etc/dpkg/dpkg.cfg.d/*
  for flag in "${STRICT_FLAGS[@]}"; do
    export "DEB_${flag%%=*}_SET=${flag#*=}"
  done
  unpack_tarball
  cd /scratch/source || return
  ./configure --quiet
  DEBFULLNAME='Cluster team' DEBEMAIL=hpc@site.example.org DEB_BUILD_OPTIONS='nocheck noautodbgsym' make deb PACKAGING_OPTIONS="$LIKE_SOURCE"
  mv slurm-fabric_*.deb /scratch/package.deb
  cd /scratch || return
}

@test "the .deb is tied to this release of Slurm, and needs libmount" {
  run -0 dpkg-deb --field package.deb Version Depends Maintainer
  assert_line 'Maintainer: Cluster team <hpc@site.example.org>'
  assert_line --regexp "^Version: [0-9.]+\+slurm$SLURM_VERSION$"
  assert_output --partial "slurm-wlm-basic-plugins (>= $SLURM_VERSION~)"
  assert_output --partial "slurm-wlm-basic-plugins (<< 24.11.$((${SLURM_VERSION##*.} + 1))~)"
  assert_output --partial libmount1
}

@test "lintian finds no error in the .deb" {
  run -0 as alice lintian --fail-on error package.deb
}

@test "the .deb installs everything, changes nothing that was there, and leaves nothing" {
  list_system >before
  dpkg --install package.deb
  assert_complete
  run -0 comm -23 before <(list_system)
  assert_output ''
  run -1 grep ^/etc <(comm -13 before <(list_system))
  dpkg --remove slurm-fabric
  diff before <(list_system)
  run -1 dpkg-query --status slurm-fabric
}

@test "the plugins of the .deb do nothing until they are selected" {
  dpkg --install package.deb
  renice -n 0 -p "$BASHPID"
  new_cluster 1
  load_imex_driver
  start_cluster
  write_show
  run -0 as alice srun sh -c '/scratch/show 2>/dev/null'
  assert_output '[] unset unset'
  run -1 grep -i fabric <(slurmctld_log && slurmd_log n1)
  run -1 on_node n1 test -e /run/slurm-fabric
}

@test "two users get different channels from the .deb" {
  dpkg --install package.deb
  assert_main_job
}
