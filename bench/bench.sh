#!/usr/bin/env bash
# Runs each case for every contender, writes the medians as a TSV and prints a table. run.sh starts it.
# A contender takes a case's name, checks its own result, and prints a row for each figure, or nothing if the case is
# not its own.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
output=${OUTPUT:-bench.tsv}
known=(solve/300 solve/1000 read)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A name selects itself and every case below it: solve stands for solve/300 and solve/1000.
cases=()
for wanted in "${@:-}"; do
  count=${#cases[@]}
  for name in "${known[@]}"; do
    [[ -n $wanted && $name != "$wanted" && $name != "$wanted"/* ]] || cases+=("$name")
  done
  [[ ${#cases[@]} -gt $count ]] || { echo "there is no case '$wanted'; the cases are: ${known[*]}" >&2 && exit 2; }
done

printf 'case\tcontender\tnanoseconds\n' >"$output"
for name in "${cases[@]}"; do
  echo "$name" >&2
  [[ $name != read ]] || "$here/run.sh" contender c make-file "$work/read.mtx"
  for contender in baseline peers $LANGUAGES; do
    "$here/run.sh" contender "$contender" "$name" "$work/read.mtx" >>"$output"
  done
done
awk -f "$here/table.awk" "$output"
echo "The figures are in $output" >&2
