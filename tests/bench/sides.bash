# A side is a sandbox that stays up and measures on request, so that several can take turns. See
# the script "side" for the kinds and the requests.

declare -A TO_SIDE=() FROM_SIDE=()

# need_sides SIDE...
need_sides() {
  local side to from
  for side; do
    [[ ! -v TO_SIDE[$side] ]] || continue
    mkfifo "$SAMPLES"/{requests,answers}
    BUILD=bench in_sandbox "$RELEASE" "bench-$side" -- /src/tests/bench/side "$side" \
      <"$SAMPLES/requests" >"$SAMPLES/answers" &
    exec {to}>"$SAMPLES/requests" {from}<"$SAMPLES/answers"
    rm "$SAMPLES"/{requests,answers}
    TO_SIDE[$side]=$to FROM_SIDE[$side]=$from
    ask "$side" true
  done
}

# stop_sides [SIDE...]: all, if none is named.
stop_sides() {
  local side
  (($#)) || set -- "${!TO_SIDE[@]}"
  for side; do
    # If the side has died, only the subshell gets SIGPIPE.
    (echo exit >&"${TO_SIDE[$side]}") || true
    cat <&"${FROM_SIDE[$side]}" >/dev/null
    unset "TO_SIDE[$side]"
  done
}

# ask SIDE REQUEST...: adds each "NAME VALUE" of the answer to the file NAME.SIDE.
ask() {
  local name value
  echo "${*:2}" >&"${TO_SIDE[$1]}"
  while read -r name value <&"${FROM_SIDE[$1]}"; do
    [[ $name != end ]] || return 0
    echo "$value" >>"$SAMPLES/$name.$1"
  done
  die "the side '$1' failed at '${*:2}'; its logs are in $WORK/logs/$RELEASE/bench-$1"
}

# take_turns ROUNDS 'SIDE...' REQUEST...: each round asks every side once, in a new order.
take_turns() {
  local round side sides
  read -ra sides <<<"$2"
  need_sides "${sides[@]}"
  for ((round = 0; round < $1; round += STRIDE)); do
    for side in $(shuf -e "${sides[@]}"); do
      ask "$side" "${@:3}"
    done
  done
}
