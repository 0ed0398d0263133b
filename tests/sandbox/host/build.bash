# Incremental builds of this checkout inside the trees. Every build sees its
# source at /src and works in /build, so all checkouts share one ccache.

# Copies the checkout, less what git ignores, and makes its configure script.
# Builds read the copy, so the checkout stays clean and can be edited meanwhile.
need_source() {
  need_tree "$1" && need_layout "$1" && mkdir -p "$WORK/source" || return
  [[ -L $WORK/checkout ]] || ln -sfn "$CHECKOUT" "$WORK/checkout"
  locked "$WORK/source" quietly \
    in_tree "$1" --ro-bind "$CHECKOUT:/checkout" --bind "$WORK/source:/src" -- \
    /checkout/tests/sandbox/guest/copy-source
}

# Removes the builds of checkouts that no longer exist.
forget_old_checkouts() {
  local link
  for link in "$CACHE"/checkouts/*/checkout; do
    [[ ! -L $link || -e $link ]] || rm -rf --one-file-system "${link%/*}"
  done
}

# in_build RELEASE NAME [OPTION...] -- COMMAND...: as in_tree, with the source
# at /src and the build called NAME at /build.
in_build() {
  local release=$1 build=$WORK/$1/$2 captures=()
  mkdir -p "$build" "$CACHE/ccache"
  [[ ! -d $CHECKOUT/../shared/captures ]] ||
    captures=(--ro-bind "$CHECKOUT/../shared/captures:/shared/captures")
  in_tree "$release" --ro-bind "$WORK/source:/src" --bind "$build:/build" "${captures[@]}" \
    --bind "$CACHE/ccache:/ccache" --env CCACHE_DIR=/ccache --env CCACHE_MAXSIZE=2G "${@:3}"
}

# build RELEASE NAME [CONFIGURE_ARGUMENT...] -- [MAKE_ARGUMENT...]: configures
# the build called NAME if it has to, then runs make in it. Call need_source first.
build() {
  locked "$WORK/$1/$2" in_build "$1" "$2" -- /src/tests/sandbox/guest/build "${@:3}"
}

# need_product RELEASE: builds the product and installs it under /build/stage of
# the build called "product". Call need_source first.
need_product() {
  locked "$WORK/$1/stage" install_product "$1"
}

install_product() {
  local product=$WORK/$1/product
  [[ $product/staged -nt $WORK/source/.changed && $product/staged -nt $(tree_of "$1")/usr/include/slurm ]] && return
  [[ -e $product/Makefile ]] || say "Building slurm-fabric for Slurm $1"
  rm -rf "$product/stage"
  quietly build "$1" product -- install DESTDIR=/build/stage && touch "$product/staged"
}

# The core knows no Slurm, so a build for a later release can take the first one's. These arguments
# of make install the rest over it.
CORE_RELEASE=$(releases_with step_plugins | sed -n 1p)
PLUGINS_ONLY=(install-{slurmplugin,pkglib}LTLIBRARIES pkglib_LTLIBRARIES=plugins/client/slurm_client.la)

# need_released RELEASE: builds each released commit from git, once for the tree's Slurm, and prints
# the folder that has their installed files.
need_released() {
  local commit folder
  need_tree "$1"
  folder=$CACHE/released/$(slurm_version_in "$1")
  while read -r commit; do
    locked "$folder/$commit" build_commit "$1" "$commit" "$folder/$commit" ||
      die "could not build the released commit $commit; this needs a clone with its whole history"
  done < <(grep '^[^#]' "$CHECKOUT/tests/released-commits")
  echo "$folder"
}

# build_commit RELEASE COMMIT FOLDER
build_commit() {
  local targets=(install) folder files text
  [[ ! -d $3 ]] || return 0
  say "Building the released commit $2 for Slurm $1"
  rm -rf "$3.partial" && mkdir -p "$3.partial"/{src,build,stage}
  git -C "$CHECKOUT" archive "$2" | tar -C "$3.partial/src" -x || return
  # A folder compiles far faster as one file. Its other files stay, empty, for the Makefile.
  for folder in "$3.partial"/src/src/*/; do
    files=("$folder"*.cpp) text=$(cat "${files[@]}")
    truncate --size=0 "${files[@]}" && echo "$text" >"${files[0]}"
  done
  if [[ $1 != "$CORE_RELEASE" ]]; then
    targets=("${PLUGINS_ONLY[@]}")
    cp -a "$(need_released "$CORE_RELEASE")/$2/." "$3.partial/stage" || return
  fi
  quietly in_tree "$1" --bind "$3.partial/src:/src" --bind "$3.partial/build:/build" --bind "$3.partial/stage:/stage" -- \
    sh -c 'autoreconf --install /src && /src/tests/sandbox/guest/build CXXFLAGS=-O0 LIBS=-lmnl -- DESTDIR=/stage "$@"' sh "${targets[@]}" &&
    find "$3.partial/stage" -name '*.la' -delete && mv "$3.partial/stage" "$3" && rm -rf "$3.partial"
}

# in_sandbox RELEASE NAME [OPTION...] -- COMMAND...: runs COMMAND on the head of a cluster yet to be
# started, with the product installed, and keeps the daemons' logs under NAME. $BUILD can name
# another build than "product".
in_sandbox() {
  local logs=$WORK/logs/$1/$2
  rm -rf "$logs" && mkdir -p "$logs"
  in_build "$1" "${BUILD:-product}" --bind "$logs:/var/log/slurm" --under /src/tests/sandbox/guest/init "${@:3}"
}

# boot_machine LOGS RELEASE BUILD: runs the kernel tests that its input names. One tree supplies
# QEMU and the kernel for all.
boot_machine() {
  rm -rf "$1" && mkdir -p "$1" && cat >"$1/files"
  declare -p BATS_OPTIONS >"$1/options"
  need_packages_of 24.11 "$CHECKOUT/tests/kernel/run" &&
    locked "$WORK/machine" quietly in_build 24.11 machine -- /src/tests/kernel/machine/prepare &&
    in_build 24.11 machine --bind "$1:/logs" --ro-bind "$(tree_of "$2"):/tree" \
      --ro-bind "$WORK/$2/$3:/product" -- /src/tests/kernel/machine/boot "$2"
}
