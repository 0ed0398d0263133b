# Installing from a git clone and from the tarball.
# timeout: 3600

load installed

setup_file() {
  git init --quiet --bare /scratch/origin.git
  local git=(git -C /src --git-dir=/scratch/origin.git --work-tree=/src)
  "${git[@]}" add --all -- . ':!.changed' ':!.configured'
  "${git[@]}" -c user.name=test -c user.email=test@example.org commit --quiet --message=Test
  git clone --quiet file:///scratch/origin.git /scratch/clone
}

assert_installs_runs_and_uninstalls() {
  list_system >/scratch/before
  ./configure --quiet --prefix=/usr --sysconfdir=/etc "${STRICT_FLAGS[@]}"
  make -j"$(nproc)"
  make install-strip
  assert_complete
  list_system | comm -13 /scratch/before - | cut -d ' ' -f 1 >/scratch/added
  assert_main_job
  make uninstall
  run -1 grep -vE '/(man.|bash-completion|completions)/$' <(list_system | cut -d ' ' -f 1 | grep -Fxf /scratch/added)
}

@test "the tarball has every file of the repository" {
  run -0 comm -23 <(git -C clone ls-files | sort) <(tar -tf "$TARBALL" | cut -d / -f 2- | sort)
  assert_output ''
}

@test "two users get different channels from a clone, and its build leaves git nothing to report" {
  cd clone
  autoreconf -fi
  assert_installs_runs_and_uninstalls
  run -0 git status --porcelain
  assert_output ''
}

@test "a tarball made after a build has none of the build's products" {
  cd clone
  touch tests/unit/core{,.log,.trs} tests/unit/c_api_test.o
  make dist
  diff <(tar -tf "$TARBALL" | sort) <(tar -tf slurm-fabric-*.tar.gz | sort)
}

@test "two users get different channels from the tarball, which needs no autotools" {
  rm /usr/bin/{aclocal,autoconf,autoheader,automake,autom4te,autoreconf,libtoolize}*
  unpack_tarball
  cd source
  assert_installs_runs_and_uninstalls
  make distclean
  diff <(tar -tf "$TARBALL" | grep -v '/$' | cut -d / -f 2- | sort) <(find . -type f -printf '%P\n' | sort)
}
