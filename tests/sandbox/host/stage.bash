# What a stage of contrib/test-all starts from. A stage is an executable in
# tests/stages that prints "ok" and "not ok" lines; see tests/README.md.

# shellcheck source=tests/sandbox/host.bash
source "${BASH_SOURCE[0]%/*}/../host.bash"
# shellcheck source=tests/sandbox/host/suite.bash
source "$CHECKOUT/tests/sandbox/host/suite.bash"

# begin_stage RELEASE: readies that tree, with the stage's packages, and the source.
begin_stage() {
  require_root
  need_packages_of "$1" "$0" && need_source "$1"
}

# verdict TITLE COMMAND...: prints one result, and COMMAND's output if it failed.
verdict() {
  local output
  if output=$("${@:2}" 2>&1); then
    echo "ok - $1"
  else
    echo "not ok - $1"
    tail -n 200 <<<"$output" | sed 's/^/# /'
    return 1
  fi
}

# unit_tests RELEASE NAME [CONFIGURE_ARGUMENT...] -- [MAKE_ARGUMENT...]: runs make,
# usually with "check", in the build called NAME, and prints each case's result.
unit_tests() {
  local build=$WORK/$1/$2 record status=0
  [[ ! -d $build ]] || find "$build" -name '*.trs' -delete
  verdict "make succeeds in the $2 build for Slurm $1" build "$@" VERBOSE=1 || status=$?
  # A program's log has its own TAP lines, with the names and the reasons for skips.
  find "$build" -name '*.trs' | sort | while read -r record; do
    grep -aE '^(not )?ok ' "${record%.trs}.log" || true
  done
  return "$status"
}
