# Prints what the files of samples say. A file has one number on each line.

heading() {
  printf '\n%s\n' "$*"
}

# Reads numbers, and prints their median, their quartiles, the bounds of a 95% confidence interval
# for the median, and their count.
statistics() {
  sort -g | awk '
    function at(place, low) {
      place = place < 1 ? 1 : place > NR ? NR : place
      low = int(place)
      return value[low] + (place - low) * (value[low + 1] - value[low])
    }
    { value[NR] = $1 }
    END {
      middle = (NR + 1) / 2
      reach = 0.98 * sqrt(NR)
      print at(middle), at((NR + 3) / 4), at((3 * NR + 1) / 4), at(middle - reach), at(middle + reach), NR
    }'
}

# judge VALUE [TARGET]: ends the line. A target is such as '<= 1.02'.
judge() {
  [[ -n ${2-} ]] || { echo && return; }
  echo "  target $2: $(awk "BEGIN { print ($1 $2) ? \"met\" : \"MISSED\" }")"
}

# show LABEL FILE UNIT [TARGET]
show() {
  local median low high count
  read -r median low high _ _ count < <(statistics <"$SAMPLES/$2")
  printf '  %-44s %9.2f %-6s [%.2f, %.2f] n=%d' "$1" "$median" "$3" "$low" "$high" "$count"
  judge "$median" "${4-}"
}

# compare LABEL FILE /|- FILE [TARGET]: the ratio or difference, taken round by round.
compare() {
  local median least most
  read -r median _ _ least most _ < <(
    paste "$SAMPLES/$2" "$SAMPLES/$4" | awk "{ print \$1 $3 \$2 }" | statistics
  )
  printf '  %-44s %10.3f       95%% within %.3f to %.3f' "$1" "$median" "$least" "$most"
  judge "$median" "${5-}"
}
