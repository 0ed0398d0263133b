# What the test runners and the stages of contrib/test-all share: their command line, the header
# lines of a test file, and the counting.

BATS_OPTIONS=()

# header FILE KEY: the value of the file's "# KEY: ..." lines.
header() {
  sed -n "s/^# $2: //p" "$1"
}

# prepare_suite FOLDER ARGUMENT...: sets BATS_OPTIONS and JOBS, readies the trees and the
# product, and lists each "RELEASE NAME" to run in RUNS.
prepare_suite() {
  local folder=$CHECKOUT/$1 file release releases=() files=()
  shift
  RUNS=() JOBS=$(($(nproc) * 3))
  while (($#)); do
    case $1 in
      --slurm) require_release "${2-}" && releases+=("$2") && shift ;;
      --filter) BATS_OPTIONS+=(--filter "${2?--filter needs a pattern}") && shift ;;
      --jobs) JOBS=${2?--jobs needs a number} && shift ;;
      -*) die "unknown option $1; try --help" ;;
      *)
        file=$folder/$(basename "$1" .bats).bats
        [[ -f $file ]] || die "there is no test file $file"
        files+=("$file")
        ;;
    esac
    shift
  done
  ((${#files[@]})) || files=("$folder"/*.bats)
  ((${#releases[@]})) || releases=("${ALL_RELEASES[@]}")
  for release in "${releases[@]}"; do
    for file in "${files[@]}"; do
      [[ -n $(header "$file" slurm) ]] || die "$file needs a line such as '# slurm: step_plugins'"
      ! applies_to "$release" "$file" || RUNS+=("$release $(basename "$file" .bats)")
    done
    [[ ${RUNS[*]} == *"$release "* ]] || continue
    need_packages_of "$release" "$0" "${files[@]}"
    need_source "$release"
    need_product "$release"
  done
  ((${#RUNS[@]})) || die "no file applies to Slurm ${releases[*]}"
}

# applies_to RELEASE FILE: whether its header names the release, or a capability that it has.
applies_to() {
  local word
  for word in $(header "$2" slurm); do
    case $word in
      "$1") return 0 ;;
      [a-z]*) ! slurm_has "$word" "$1" || return 0 ;;
    esac
  done
  return 1
}

# need_packages_of RELEASE FILE...: gives the tree what the files' headers ask of it.
need_packages_of() {
  local file packages
  read -ra packages <<<"$(for file in "${@:2}"; do
    ! applies_to "$1" "$file" || header "$file" packages
    header "$file" "packages $1"
  done | xargs)"
  need_tree "$1" "${packages[@]}"
}

# record TAP_FILE TITLE COMMAND...: shows and keeps what COMMAND prints. One that breaks off gets a failure.
record() {
  local status=0
  "${@:3}" </dev/null 2>&1 | tee "$1" || status=$?
  ((status == 0)) || grep -aq '^not ok' "$1" || echo "not ok - $2 runs to its end" | tee -a "$1"
}

# run_suite RUN...: calls the runner's run_one with each RUN, which is a release and a name, JOBS at
# a time. Then it prints the counts.
run_suite() {
  local runner=run_in_one_piece
  RESULTS=$(mktemp -d)
  trap 'rm -rf "$RESULTS"' EXIT
  end_jobs_on_interrupt
  ((JOBS > 1 && $# > 1)) || runner=run_recorded
  at_a_time "$JOBS" "$runner" "$@"
  summarize "$RESULTS"/*.tap
}

run_in_one_piece() {
  run_recorded "$1" >"$RESULTS/$1" && flock "$RESULTS" cat "$RESULTS/$1"
}

run_recorded() {
  local title="${1#* } on Slurm ${1% *}" start=$SECONDS
  echo "# $title"
  record "$RESULTS/$1.tap" "$title" run_one "${1% *}" "${1#* }"
  ! grep -q '^not ok' "$RESULTS/$1.tap" || echo "# the logs are in $WORK/logs/${1/ //}"
  echo "# $title took $((SECONDS - start)) s"
}

# run_bats RELEASE FILE [OPTION...]: runs tests/FILE.bats in a sandbox, as its header lines ask.
run_bats() {
  local file=tests/$2.bats options
  read -ra options <<<"$(header "$CHECKOUT/$file" sandbox)"
  [[ -z $(header "$CHECKOUT/$file" released) ]] || options+=(--ro-bind "$(need_released "$1"):/released") || return
  in_sandbox "$1" "${2#*/}" "${options[@]}" "${@:3}" -- /src/tests/sandbox/guest/run-bats "/src/$file" "${BATS_OPTIONS[@]}"
}

# summarize TAP_FILE...: prints the counts, and fails unless something passed
# and nothing failed.
summarize() {
  awk '/^ok .*# [Ss][Kk][Ii][Pp]/ { skipped++; next }
       /^ok / { passed++ }
       /^not ok / { failed++ }
       END {
         printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
         exit failed || !(passed + skipped)
       }' "$@" </dev/null
}

# begin_stage RELEASE: readies that tree, with the stage's packages, and the source.
begin_stage() {
  need_packages_of "$1" "$0" && need_source "$1"
}

# verdict TITLE COMMAND...: prints one result, and COMMAND's output if it failed.
verdict() {
  local output
  output=$("${@:2}" 2>&1) && echo "ok - $1" && return
  echo "not ok - $1"
  tail -n 200 <<<"$output" | sed 's/^/# /'
  return 1
}

# unit_tests RELEASE NAME [CONFIGURE_ARGUMENT...] -- [MAKE_ARGUMENT...]: runs make,
# usually with "check", in the build called NAME, and prints each case's result.
unit_tests() {
  local build=$WORK/$1/$2 status=0
  [[ ! -d $build ]] || find "$build" -name '*.trs' -delete
  verdict "make succeeds in the $2 build for Slurm $1" build "$@" VERBOSE=1 || status=$?
  # A program's log has its own TAP lines, with the names and the reasons for skips.
  find "$build" -name '*.trs' | sed 's/trs$/log/' | sort | xargs -r grep -ahE '^(not )?ok ' || true
  return "$status"
}
