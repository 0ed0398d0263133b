# The shipped record layouts against Slurm's source, and how configure chooses one. The aarch64
# stage runs this with Debian's source package in /source.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

LAYOUT=/src/plugins/slurm/layout

setup_file() {
  dpkg-source --no-check --extract /source/*.dsc /tmp/slurm
  RELEASE=$(awk '$1 == "Version:" { print $2 }' /tmp/slurm/META)
  export RELEASE
}

# configure_for MICRO [ARGUMENT...]: configures for a Slurm that calls itself 24.11.MICRO.
configure_for() {
  local prefix=$BATS_TEST_TMPDIR/slurm
  mkdir -p "$prefix"/{include/slurm,lib} /tmp/build
  touch "$prefix/lib/libslurm.so"
  printf '#define SLURM_VERSION_NUMBER 0x180b%02x\n' "$1" >"$prefix/include/slurm/slurm_version.h"
  cd /tmp/build && /src/configure --config-cache --disable-dependency-tracking --with-slurm="$prefix" "${@:2}"
}

# assert_shipped_row_with COMPILER PROCESSOR
assert_shipped_row_with() {
  run -0 env CC="$1" "$LAYOUT/generate" /tmp/slurm
  assert_output "$(grep -P "^\Q$RELEASE\E\t$2\t" "$LAYOUT/known.tsv")"
}

@test "the shipped layout is what this machine's compiler computes" {
  assert_shipped_row_with gcc x86_64
}

@test "the shipped layout is what the aarch64 compiler computes" {
  assert_shipped_row_with aarch64-linux-gnu-gcc aarch64
}

@test "for an unknown release configure leaves out the switch plugin, and names the cure" {
  run -0 configure_for 99
  assert_line --regexp 'switch plugin: +left out: no layout is known for Slurm 24.11.99 .*--with-slurm-source=DIR'
  run -1 grep 'define SLURM_RECORD_LAYOUT' /tmp/build/config.h
}

@test "for an unknown release --enable-switch, which the packages pass, stops configure" {
  run -1 configure_for 99 --enable-switch
  assert_line --regexp 'error: .*no layout is known for Slurm 24.11.99 .*--with-slurm-source=DIR.*--disable-switch'
}

@test "a release that is newer than any checked gets no plugin that reads a private record" {
  configure_for 0 >/dev/null
  echo '#define SLURM_VERSION_NUMBER 0x1b0500' >"$BATS_TEST_TMPDIR/slurm/include/slurm/slurm_version.h"
  run -0 /src/configure --config-cache --disable-dependency-tracking --with-slurm="$BATS_TEST_TMPDIR/slurm"
  assert_line --regexp 'switch plugin: +left out: there is no adapter yet'
  assert_line --regexp 'GRES plugins: +left out: the device record of Slurm 27.05.0 has not been checked'
  grep '^#am__append.* = gres_rdma.la' Makefile
}

@test "--with-slurm-source gives an unknown release the layout of its source" {
  local shipped
  configure_for "${RELEASE##*.}"
  shipped=$(grep 'define SLURM_RECORD_LAYOUT' /tmp/build/config.h)
  mkdir /tmp/later && ln -s /tmp/slurm/{slurm,src} /tmp/later/
  sed -E 's/(Micro:\s*)[0-9]+/\199/' /tmp/slurm/META >/tmp/later/META
  run -0 configure_for 99 --with-slurm-source=../later
  assert_line --regexp 'switch plugin: +yes, with a layout computed from /tmp/.*later'
  grep -Fx "$shipped" /tmp/build/config.h
}

@test "--with-slurm-source refuses the source of another release" {
  run -1 configure_for 99 --with-slurm-source=/tmp/slurm
  assert_output --partial "/tmp/slurm is Slurm $RELEASE but 24.11.99 is installed"
}

@test "--with-slurm-source refuses a folder that is not Slurm's source" {
  run -1 configure_for 99 --with-slurm-source=/etc
  assert_output --partial 'DIR is the top of the source of Slurm 24.11 or later'
}
