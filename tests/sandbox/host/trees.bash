# Debian trees in the cache, one for each Slurm release, made on demand.

BASE_PACKAGES=(
  slurmd slurmctld slurm-client libslurm-dev munge
  g++ make autoconf automake libtool pkgconf ccache rsync
  libmount-dev libmnl-dev libibverbs-dev nlohmann-json3-dev zlib1g-dev check
  bats bsdutils bats-assert bats-support iproute2 jq mount procps
)

# A hook tells dpkg of these, since with --dpkgopt mmdebstrap starts a filter for each package.
UNUSED_FOLDERS=(/usr/share/{doc,locale} /usr/lib/modules/\*/kernel/{sound,drivers/{media,net/wireless}})

tree_of() {
  echo "$CACHE/trees/$1"
}

require_release() {
  [[ -v SUITE_OF[$1] ]] || die "no tree has Slurm '$1'; choose one of: ${!SUITE_OF[*]}"
}

# need_tree RELEASE [PACKAGE...]: makes sure that the tree exists and has these
# packages as well as the base ones.
need_tree() {
  local release=$1
  require_release "$release"
  set -- "${BASE_PACKAGES[@]}" "${@:2}"
  [[ -n $(missing_packages "$(tree_of "$release")" "$@") ]] || return 0
  locked "tree-$release" complete_tree "$release" "$@"
}

# missing_packages ROOT PACKAGE...
missing_packages() {
  comm -23 <(printf '%s\n' "${@:2}" | sort -u) <(
    dpkg-query --admindir="$1/var/lib/dpkg" -W -f '${db:Status-Status} ${Package}\n' 2>/dev/null |
      sed -n 's/^installed //p' | sort -u
  )
}

complete_tree() {
  local release=$1 tree missing
  tree=$(tree_of "$release")
  mapfile -t missing < <(missing_packages "$tree" "${@:2}")
  if [[ ! -d $tree ]]; then
    say "Making a Debian ${SUITE_OF[$release]} tree with Slurm $release in $tree (once; it installs mmdebstrap here)"
    quietly bootstrap "${SUITE_OF[$release]}" "$tree" --variant=apt --include="${missing[*]}" \
      --extract-hook="printf 'path-exclude=%s/*\n' ${UNUSED_FOLDERS[*]@Q} >\"\$1/etc/dpkg/dpkg.cfg.d/unused\""
  elif ((${#missing[@]})); then
    say "Adding to the Slurm $release tree: ${missing[*]}"
    quietly change_tree "$tree" 'dpkg --configure -a; apt-get update
      apt-get install -y --no-install-recommends "$@"; apt-get clean' "${missing[@]}"
  fi
}

install_on_host() {
  [[ -n $(missing_packages / "$@") ]] || return 0
  command -v apt-get >/dev/null || die "needs a Debian host, to install $*"
  # A broken third-party source fails the update but not the installation.
  apt-get update || true
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# bootstrap SUITE FOLDER MMDEBSTRAP_OPTION...: it reaches its packages the way the host does.
bootstrap() {
  locked host-packages install_on_host mmdebstrap debian-archive-keyring || return
  mkdir -p "${2%/*}"
  rm -rf --one-file-system "$2.partial"
  # The namespace takes mmdebstrap's mounts with it if the run is interrupted.
  INITRD=No unshare --mount mmdebstrap --mode=root --dpkgopt=force-unsafe-io --aptopt="Acquire::Retries \"3\";
    $(apt-config dump | grep -iE '^Acquire::(Check-Valid-Until|Check-Date|https?::Proxy) ')" \
    "${@:3}" "$1" "$2.partial" && mv "$2.partial" "$2"
}

# change_tree TREE SCRIPT [ARGUMENT...]: runs a shell script in the tree itself,
# with the host's network.
change_tree() {
  install -m 755 /dev/stdin "$1/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
  cp -L --remove-destination /etc/resolv.conf "$1/etc/"
  INITRD=No LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
    unshare --mount --pid --fork --kill-child --root="$1" --mount-proc --propagation=private \
    sh -ec "$2" sh "${@:3}"
}

CONDA=$CACHE/conda

# need_conda NAME PACKAGE...: installs them from conda-forge in $CONDA/NAME, or skips the stage.
need_conda() {
  [[ ! -e $CONDA/$1/installed ]] || return 0
  command -v micromamba >/dev/null || { echo "ok - $1 # skip micromamba is needed" && exit; }
  MAMBA_ROOT_PREFIX=$CONDA XDG_CACHE_HOME=$CONDA HOME=$CONDA \
    locked conda quietly micromamba create -y -p "$CONDA/$1" -c conda-forge "${@:2}"
  touch "$CONDA/$1/installed"
}

# slurm_version_in RELEASE: such as 24.11.5.
slurm_version_in() {
  dpkg-query --admindir="$(tree_of "$1")/var/lib/dpkg" -W -f '${source:Upstream-Version}' libslurm-dev
}

# need_layout RELEASE: for a Slurm that has no shipped layout, unpacks its source at the tree's
# /usr/src/slurm, where builds find it.
need_layout() {
  slurm_has step_plugins "$1" && [[ ! -d $(tree_of "$1")/usr/src/slurm ]] || return 0
  ! grep -qP "^\Q$(slurm_version_in "$1")\E\s" "$CHECKOUT/plugins/slurm/layout/known.tsv" || return 0
  need_tree "$1" dpkg-dev || return
  locked "tree-$1" quietly change_tree "$(tree_of "$1")" '
    sed -n "s/^deb /deb-src /p" /etc/apt/sources.list >/etc/apt/sources.list.d/source.list
    trap "rm /etc/apt/sources.list.d/source.list" EXIT
    apt-get update
    cd "$(mktemp -d)"
    apt-get source "$(dpkg-query -W -f "\${source:Package}=\${source:Version}" libslurm-dev)"
    mv -T ./*/ /usr/src/slurm' ||
    die "Slurm $(slurm_version_in "$1") has neither a shipped layout nor a source package"
}

# in_tree RELEASE [OPTION...] -- COMMAND...: runs COMMAND in a throwaway copy of
# the tree, with no network. The options are those of `enter`.
in_tree() {
  local release=$1
  mkdir -p "$CACHE/mnt"
  setpriv --pdeathsig TERM unshare --mount --propagation=private \
    "$CHECKOUT/tests/sandbox/host/enter" "$(tree_of "$release")" "$CACHE/mnt" \
    --env "SLURM_RELEASE=$release" "${@:2}"
}
