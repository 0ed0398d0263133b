# What the cluster and kernel runners share: their command line, and the header
# lines of a test file.

# header FILE KEY: the value of the file's "# KEY: ..." lines.
header() {
  sed -n "s/^# $2: //p" "$1"
}

# parse_suite_arguments FOLDER ARGUMENT...: sets RELEASES, FILES, BATS_OPTIONS and JOBS.
parse_suite_arguments() {
  local folder=$1 file
  shift
  RELEASES=() FILES=() BATS_OPTIONS=() JOBS=$(($(nproc) * 2))
  while (($#)); do
    case $1 in
      --slurm) require_release "${2-}" && RELEASES+=("$2") && shift ;;
      --filter) BATS_OPTIONS+=(--filter "${2?--filter needs a pattern}") && shift ;;
      --jobs) JOBS=${2?--jobs needs a number} && shift ;;
      --help) sed -n '2,/^[^#]/s/^# \?//p' "$0" && exit ;;
      -*) die "unknown option $1; try --help" ;;
      *)
        file=$CHECKOUT/$folder/$(basename "$1" .bats).bats
        [[ -f $file ]] || die "there is no test file $file"
        FILES+=("$file")
        ;;
    esac
    shift
  done
  ((${#FILES[@]})) || FILES=("$CHECKOUT/$folder"/*.bats)
  ((${#RELEASES[@]})) || RELEASES=(24.11 26.05 22.05)
  for file in "${FILES[@]}"; do
    [[ -n $(header "$file" slurm) ]] || die "$file needs a line such as '# slurm: 24.11 26.05'"
  done
}

# files_for RELEASE: those of FILES that apply to it.
files_for() {
  local file
  for file in "${FILES[@]}"; do
    [[ " $(header "$file" slurm) " != *" $1 "* ]] || echo "$file"
  done
}

# prepare_release RELEASE [PACKAGE...]: readies the tree and the product for the
# files that apply.
prepare_release() {
  local release=$1 file packages=()
  while read -r file; do
    read -ra packages <<<"${packages[*]} $(header "$file" packages | xargs)"
  done < <(files_for "$release")
  need_tree "$release" "${@:2}" "${packages[@]}" && need_source "$release" && need_product "$release"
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
