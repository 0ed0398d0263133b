# The RPM, from `make rpm` to its removal. The system is Debian, whose rpm knows of no installed
# package, so requirements are read but not resolved.
# timeout: 3600

load installed

setup_file() {
  unpack_tarball
  cd /scratch/source || return
  ./configure --quiet
  make rpm RPMBUILD_FLAGS="--nodeps --without check --define \"configure_options $LIKE_SOURCE ${STRICT_FLAGS[*]@Q}\""
  mv slurm-fabric-[0-9]*.rpm /scratch/package.rpm
  cd /scratch || return
}

@test "the .rpm is tied to this release of Slurm, needs libmount and offers no library" {
  run -0 rpm --query --requires --package package.rpm
  assert_line --regexp "^slurm\(.*\) = $SLURM_VERSION$"
  assert_line 'libmount.so.1()(64bit)'
  refute_line --partial libslurm-fabric
  run -0 rpm --query --provides --package package.rpm
  refute_line --partial .so
}

@test "the .rpm has no script and no configuration file" {
  run -0 rpm --query --scripts --package package.rpm
  assert_output ''
  run -0 rpm --query --list --package package.rpm
  refute_line --regexp ^/etc
}

@test "two users get different channels from the .rpm, whose removal leaves no file" {
  list_system >before
  rpm --install --nodeps package.rpm
  assert_complete
  list_system | comm -13 before - | cut -d ' ' -f 1 >added
  assert_main_job
  rpm --erase slurm-fabric
  # Folders such as man5 are the system's, though this one lacked some.
  run -1 grep -vE '/(man.|licenses)/$' <(list_system | cut -d ' ' -f 1 | grep -Fxf added)
}
