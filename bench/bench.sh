#!/usr/bin/env bash
# Runs each case for every contender, writes the medians as a TSV and prints a table. run.sh starts it.
# A contender takes the read case's file and the names of cases. For each that is its own, it checks its result and
# prints a row.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
output=${OUTPUT:-bench.tsv}
known=({upload,download}{,/{64B,4KiB,64KiB,256KiB,1MiB,4MiB,16MiB,64MiB}} call scal graph dot allocate pause
  solve/300 solve/1000 read gemm/{row,column} gemm-heap cg/{300,1000} dense{,/checked} spmv random cpu-gemm
  cpu-callers/{1,16} cancel lenet/{1,10000} launch expression map reduce cache jcuda/{call,upload,download}
  sample/{kmeans,logistic,group-by,value-at-risk,spectral-filter,pagerank}
  lambda/{axpy,stencil,mandelbrot,nbody,black-scholes,tiled-product,histogram,launch,first})
close_cases='call|scal|launch|cpu-gemm|jcuda/call'
contenders="baseline openblas peers $LANGUAGES javacpp"
export CULVERT_DATA=${CULVERT_DATA:-$here/../../../../shared/data} BENCH_KERNELS=$here/lambdas.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

leave_out() { mapfile -t cases < <(printf '%s\n' "${cases[@]}" | grep -Evx "$1|"); }

# Of an odd number of rows, the one with the median time.
middle_row() { sort -k 3g | awk '{ rows[NR] = $0 } END { if (NR > 0) print rows[(NR + 1) / 2] }'; }

# Usage: in_turns CASE... Two processes of one program differ by more than these cases' margins. So the contenders take
# turns, each in five fresh processes, and the median of the five counts.
in_turns() {
  local round contender name
  for round in 1 2 3 4 5; do
    echo "Round $round of $*" >&2
    for contender in $contenders; do "$here/run.sh" contender "$contender" - "$@" >>"$work/$contender.turns"; done
  done
  for contender in $contenders; do
    for name; do awk -v name="$name" '$1 == name' "$work/$contender.turns" | middle_row; done
  done
}

# Usage: cache_case LANGUAGE. Three new kernels are each compiled by one process and loaded by the next, in a cache that
# starts empty. The first process only caches the program that the others warm up with.
cache_case() {
  local -x CULVERT_CACHE_DIR=$work/cache-$1
  local step nonce
  for step in warm compile load compile load compile load; do
    [[ $step == load ]] || nonce=$((RANDOM << 15 | RANDOM))
    "$here/run.sh" contender "$1" - "cache/$step/$nonce" >>"$work/$1.$step"
  done
  for step in compile load; do middle_row <"$work/$1.$step"; done
}

# Usage: sample_case NAME. Each language's sample runs beside its twin in CuPy, or on the CPU in NumPy. Their random
# numbers differ, so the answers need only be near.
sample_case() {
  local twin=numpy language
  [[ $("$here/run.sh" run c info) != *'default device: cuda'* ]] || twin=cupy
  for language in $twin $LANGUAGES; do
    case $language in
    c) ;;
    "$twin") python3 "$here/twins.py" "$twin" "${1#*/}" ;;
    *) "$here/run.sh" run "$language" "${1#*/}" ;;
    esac | awk -v who="$language" 'NR == 1 { answer = $NF } NR == 2 { print who, answer, $2 }'
  done | awk -v name="$1" -v OFS='\t' '
    NR == 1 { expected = $2 }
    ($2 - expected) ^ 2 > (0.02 + 0.02 * expected) ^ 2 { print name ": the result is wrong" >"/dev/stderr"; exit 1 }
    { print name, $1, $3 * 1e6 }'
}

# Usage: lambda_case NAME LANGUAGE. Each has a process of its own, so that the JIT has seen no other loop. The first launch
# is timed three times with an empty cache, and three with what that leaves.
lambda_case() {
  local round step
  if [[ $1 != lambda/first ]]; then
    "$here/run.sh" contender "$2" - "$1"
    return
  fi
  for round in 1 2 3; do
    for step in cold warm; do
      CULVERT_CACHE_DIR=$work/first-$2-$round CUDA_CACHE_DISABLE=1 "$here/run.sh" contender "$2" - "$1/$step" >>"$work/$2.$step"
    done
  done
  for step in cold warm; do middle_row <"$work/$2.$step"; done
}

# A name selects itself and every case below it: solve stands for solve/300 and solve/1000.
cases=()
for wanted in "${@:-}"; do
  count=${#cases[@]}
  for name in "${known[@]}"; do
    [[ -n $wanted && $name != "$wanted" && $name != "$wanted"/* ]] || cases+=("$name")
  done
  [[ ${#cases[@]} -gt $count ]] || { echo "there is no case '$wanted'; the cases are: ${known[*]}" >&2 && exit 2; }
done

if [[ ${cases[*]} == *lenet/* && ! (-d $CULVERT_DATA/lenet && -d $CULVERT_DATA/mnist) ]]; then
  echo "skipped: lenet, whose weights and images are absent; set CULVERT_DATA" >&2
  leave_out 'lenet/.*'
fi
if [[ ${cases[*]} =~ launch|first|cache|jcuda && $("$here/run.sh" run c info) != *'default device: cuda'* ]]; then
  echo "skipped: the launches, cache and jcuda, which need a cuda device" >&2
  leave_out 'launch|cache|jcuda/.*|lambda/(launch|first)'
fi
[[ ${#cases[@]} -gt 0 ]] || exit 0

printf 'case\tcontender\tnanoseconds\n' >"$output"
[[ " ${cases[*]} " != *' read '* ]] || "$here/run.sh" contender c "$work/read.mtx" make-file
if [[ " ${cases[*]} " == *' cache '* ]]; then
  for language in $LANGUAGES; do
    [[ $language == c ]] || cache_case "$language" >>"$output"
  done
  leave_out cache
fi
for name in "${cases[@]}"; do [[ $name != sample/* ]] || sample_case "$name" >>"$output"; done
for name in "${cases[@]}"; do
  for language in $LANGUAGES; do
    [[ $name != lambda/* || $language == c ]] || lambda_case "$name" "$language" >>"$output"
  done
done
leave_out '(sample|lambda)/.*'
mapfile -t close < <(printf '%s\n' "${cases[@]}" | grep -Ex "$close_cases")
[[ ${#close[@]} == 0 ]] || in_turns "${close[@]}" >>"$output"
leave_out "$close_cases"
for contender in $contenders; do
  [[ ${#cases[@]} -gt 0 ]] || break
  echo "Running $contender" >&2
  "$here/run.sh" contender "$contender" "$work/read.mtx" "${cases[@]}" >>"$output"
done
awk -f "$here/table.awk" "$output"
echo "The figures are in $output" >&2
