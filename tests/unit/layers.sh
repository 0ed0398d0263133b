#!/bin/bash
# The includes agree with the table of folders in doc/architecture.md. Reads top_srcdir.
set -u
cd "${top_srcdir:?}" || exit
count=0

# expect_none DESCRIPTION LINES
expect_none() {
  if [[ -z $2 ]]; then echo "ok $((++count)) - $1"; else echo "not ok $((++count)) - $1: ${2//$'\n'/ }"; fi
}

# includes_but PATTERN FOLDER: the project's headers that it includes and that do not match.
includes_but() {
  grep -r --include='*.[ch]' --include='*.cpp' '^#include "' "$2" | grep -vE "\"($1)/"
}

mapfile -t folders < <(sed -n 's/^| `src\/\([a-z_]*\)` .*/\1/p' doc/architecture.md)
expect_none 'the table has every folder of src' \
  "$(diff <(printf '%s\n' "${folders[@]}" | sort) <(find src/* -maxdepth 0 -type d -printf '%f\n' | sort))"
allowed=
for folder in "${folders[@]}"; do
  allowed+=${allowed:+|}$folder
  expect_none "src/$folder uses only the folders above it" "$(includes_but "$allowed" "src/$folder")"
done
expect_none 'the plugins use only the C entry points' "$(includes_but 'api|slurm|switch|node_features' plugins)"
expect_none 'the core includes no header of Slurm' "$(grep -rl --include='*.h' --include='*.cpp' '^#include <slurm/' src)"
expect_none 'only sfabric needs nlohmann-json' \
  "$(grep -rl --include='*.[ch]' --include='*.cpp' '^#include <nlohmann/' src plugins | grep -vE '^src/(cli|imex_daemon|verify)/')"
echo "1..$count"
