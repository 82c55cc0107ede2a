#!/usr/bin/env bash
# Runs one language's samples as a user would. Usage: samples_test.sh LANGUAGE, from beside run.sh.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
language=$1
data=${CULVERT_DATA:-$here/../../../../shared/data}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[[ -z ${CULVERT_REQUIRE:-} ]] || export CULVERT_DEVICE=$CULVERT_REQUIRE
passed=0
failed=0
skipped=0

# Usage: expect STATUS PATTERN SAMPLE [ARGS]. The pattern is matched against stdout if STATUS is 0, or else stderr.
expect() {
  local status=0 output
  "$here/run.sh" run "$language" "${@:3}" >"$work/out" 2>"$work/err" || status=$?
  [[ $1 == 0 ]] && output=$(<"$work/out") || output=$(<"$work/err")
  if [[ $status == "$1" && $output =~ $2 ]]; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    printf 'FAILED: %s\nwanted status %s and: %s\ngot status %s and:\n' "${*:3}" "$1" "$2" "$status"
    cat "$work/out" "$work/err"
  fi
}

# Usage: matrix NAME 'BANNER WORDS' LINE...
matrix() {
  printf '%s\n' "%%MatrixMarket matrix $2" "${@:3}" >"$work/$1"
}

n=$'\n'
device='(cpu|cuda:[0-9]+)'
tiny='residual: (0\.000e\+00|[0-9.]+e-(1[4-9]|[2-9][0-9]))'
laplacian="rows: 10000${n}columns: 10000${n}entries: 49600"

expect 0 "cpu$n  name: .*OpenBLAS: [0-9.]+ \(/.*default device: $device$n  because ." info
expect 0 "^device: $device$n$laplacian${n}method: chol${n}ordering: symamd${n}ran on: $device$n$tiny${n}norm: 42508\.2937032[0-9]{3}${n}time: [0-9.]+ s$" solve

expect 0 '^0 2 4 6 8$' mapped
expect 0 '^285$' managed
expect 0 'pitch: 512 bytes.*2431 of 2431 values came back' copy3d
expect 0 "to the host: 1000000 in [0-9.]+ us${n}left on the device: 1000000 in [0-9.]+ us" dot

matrix 'é 😀.mtx' 'coordinate real general' '2 2 3' '1 1 1' '1 2 1' '2 2 2'
matrix sides 'array real general' '2 2' 3 0 4 8
matrix complex 'coordinate complex general' '1 1 1' '1 1 0 2'
matrix singular 'array real general' '2 2' 1 2 2 4
matrix comma 'coordinate real general' '1 1 1' '1 1 1,5'
matrix huge 'coordinate real general' '2000000000 2000000000 1' '1 1 1'
expect 0 "method: lu.*ran on: cpu.*norm: 5\.00000000000000" solve "-F=$work/é 😀.mtx" "--rhs=$work/sides" "--out=$work/x.gz"
expect 0 "entries: 4.*method: qr${n}ordering: none.*norm: 0\.41666666666666" solve "-F=$work/x.gz" -R=qr --dense
expect 0 "$tiny${n}norm: 0\.500000000000000" solve "-F=$work/complex" -P=metis
expect 1 'singular' solve "-F=$work/singular"
expect 1 'not symmetric' solve "-F=$work/é 😀.mtx" -R=chol
expect 1 'line 3: .*decimal comma' solve "-F=$work/comma"
expect 1 'budget' solve "-F=$work/huge"
expect 1 'No such file' solve "-F=$work/absent"
expect 1 'b has 2 rows' solve "--rhs=$work/sides"
expect 1 'is complex' solve "--rhs=$work/complex"
CULVERT_DEVICE=cuda:99 expect 1 'CULVERT_DEVICE.*there is no' solve
for flag in -R=svd -P= -F= --dense=1 --verbose; do
  expect 2 'usage: solve' solve "$flag"
done

if [[ -d $data/matrices ]]; then
  for method in chol lu qr; do
    for ordering in symrcm symamd none; do
      expect 0 "$laplacian${n}method: $method${n}ordering: $ordering$n.*$tiny${n}norm: 42508\.2937032" \
        solve "-F=$data/matrices/lap2D_5pt_n100.mtx" "-R=$method" "-P=$ordering"
    done
    expect 0 "method: $method$n.*$tiny${n}norm: 410\.093750900" solve "-F=$data/matrices/gr_900_900_crg.mtx" --dense "-R=$method"
  done
else
  echo "skipped: the public matrices, which are absent; set CULVERT_DATA"
  skipped=12
fi

echo "$language: $passed passed, $failed failed, $skipped skipped"
[[ $failed == 0 ]]
