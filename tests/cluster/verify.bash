# Running `sfabric verify`, in both tiers.

# verify_as USER [OPTION...]: keeps the JSON for the functions below, and prints it.
verify_as() {
  local status=0
  as "$1" sfabric verify --json --timeout=$((PATIENCE * 3)) "${@:2}" >/scratch/verified || status=$?
  jq -r '.checks[] | join(" ")' /scratch/verified
  prints '' squeue --noheader --format=%j || return 9
  return $status
}

# assert_check ID REGEX: of the check's "RESULT NODES DETAIL".
assert_check() {
  assert_regex "$(jq -r --arg id "$1" '.checks[] | select(.id == $id) | "\(.result) \(.nodes) \(.detail)"' \
    /scratch/verified)" "^$2"
}
