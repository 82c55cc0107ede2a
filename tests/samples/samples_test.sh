#!/usr/bin/env bash
# Runs one language's samples as a user would. Usage: samples_test.sh LANGUAGE, from beside run.sh.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
language=$1
data=${CULVERT_DATA:-$here/../../../../shared/data}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[[ -z ${CULVERT_REQUIRE:-} ]] || export CULVERT_DEVICE=${CULVERT_REQUIRE%%,*}
passed=0
failed=0
skipped=0

# Usage: expect STATUS PATTERN SAMPLE [ARGS]. The pattern is matched against stdout if STATUS is 0, and then stderr must
# show no progress, or else against stderr. With TERMINAL set, both go to a terminal, which counts as stdout.
expect() {
  local status=0 output command=("$here/run.sh" run "$language" "${@:3}")
  [[ -z ${TERMINAL:-} ]] || command=(python3 -c 'import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) != 0)' "${command[@]}")
  "${command[@]}" </dev/null >"$work/out" 2>"$work/err" || status=$?
  [[ $1 == 0 ]] && output=$(<"$work/out") || output=$(<"$work/err")
  if [[ $status == "$1" && $output =~ $2 && ($1 != 0 || $(<"$work/err") != *step*) ]]; then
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

# Usage: npy NAME TYPE SHAPE BYTES, with the bytes as escapes.
npy() {
  printf '\x93NUMPY\x01\x00\x76\x00%-117s\n%b' "{'descr': '$2', 'fortran_order': False, 'shape': ($3), }" "$4" >"$work/$1"
}

# Usage: idx FOLDER IMAGES SIDE PIXELS LABELS, for a black test set. The first two are bytes in hex, the labels escapes.
idx() {
  mkdir "$work/$1"
  { printf '%b' "\0\0\x08\x03\0\0\0\x$2\0\0\0\x$3\0\0\0\x$3" && head -c "$4" /dev/zero; } >"$work/$1/t10k-images-idx3-ubyte"
  printf '%b' "\0\0\x08\x01\0\0\0$5" >"$work/$1/t10k-labels.idx1-ubyte"
}

# Usage: pgm NAME HEADER [TRAILER], with the pixels on stdin.
pgm() {
  { printf '%b' "$2" && cat && printf '%b' "${3:-}"; } >"$work/$1.pgm"
}

# Usage: printed TOLERANCE, with the probabilities that the last lenet must have printed on stdin, a line for each image.
printed() {
  if awk -v most="$1" 'NR == FNR { wanted[++rows] = $0; next }
      /^  / { split(wanted[++row], p); for (i = 1; i <= 10; i++) bad += !(($i - p[i]) ^ 2 <= most ^ 2) }
      END { exit bad || row != rows }' - "$work/out"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED: these probabilities are wrong:"
    cat "$work/out"
  fi
}

# Usage: drawn FILE [BLACK GREY], which must be a whole PNG with such pixels at those places in its rows. By default they
# are the Mandelbrot set's origin and corner.
drawn() {
  if python3 - "$1" "${2:-$((384 * 1025 + 717))}" "${3:-1}" <<'END'; then
import struct, sys, zlib
data, chunks = open(sys.argv[1], "rb").read(), {}
assert data[:8] == b"\x89PNG\r\n\x1a\n"
while data[8:]:
    end = 16 + int.from_bytes(data[8:12], "big")
    assert zlib.crc32(data[12:end]).to_bytes(4, "big") == data[end : end + 4]
    chunks[data[12:16]], data = data[16:end], data[end - 4 :]
rows = zlib.decompress(chunks[b"IDAT"])
assert chunks[b"IHDR"] == struct.pack(">II5B", 1024, 768, 8, 0, 0, 0, 0) and b"IEND" in chunks
assert rows[::1025] == bytes(768) and rows[int(sys.argv[2])] == 0 and rows[int(sys.argv[3])] > 0
END
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED: $1 is not the picture"
  fi
}

on_cuda=$("$here/run.sh" run c info | grep 'default device: cuda')
n=$'\n'
device='(cpu|cuda:[0-9]+)'
tiny='residual: (0\.000e\+00|[0-9.]+e-(1[4-9]|[2-9][0-9]))'
laplacian="rows: 10000${n}columns: 10000${n}entries: 49600"

expect 0 "cpu$n  name: .*OpenBLAS: [0-9.]+ \(/.*default device: $device$n  because ." info
expect 0 "cuDNN: .*$n    built with 9\.[0-9.]+$n" info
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
expect 0 "method: (lu|ldl).*norm: 5\.00000000000000" solve "-F=$work/é 😀.mtx" "--rhs=$work/sides" "--out=$work/x.gz"
expect 0 "entries: 4.*method: qr${n}ordering: none.*norm: 0\.41666666666666" solve "-F=$work/x.gz" -R=qr --dense
expect 0 "$tiny${n}norm: 0\.500000000000000" solve "-F=$work/complex" -P=metis
expect 0 "ordering: dissect.*$tiny" solve -P=dissect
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

matrix hollow 'array real general' '2 2' 1 1 0 0
small='residual: [0-9.]+e-(09|1[0-9])'
expect 0 "^device: $device$n$laplacian${n}method: cg${n}preconditioner: none${n}steps: 18[0-9]$n$small${n}norm: 42508\.29[0-9]{8}${n}time: [0-9.]+ s$" solve -R=cg
expect 0 "preconditioner: ic0${n}steps: (1[0-6][0-9]|[0-9]{2})${n}residual: [0-9.]+e-1[1-9]$n" solve -R=cg --precond=ic0 --tol=1e-10
expect 0 "method: bicgstab${n}preconditioner: jacobi$n.*$small${n}norm: 42508\.29" solve -R=bicgstab --precond=jacobi
expect 0 "method: minres${n}preconditioner: ic0$n.*$small${n}norm: 42508\.29" solve -R=minres --precond=ic0
expect 0 "method: cg${n}preconditioner: amg${n}steps: [12][0-9]$n.*$small${n}norm: 42508\.29" solve -R=cg --precond=amg
expect 0 "method: gmres${n}preconditioner: ilu0$n.*$small${n}norm: 42508\.29" solve -R=gmres --precond=ilu0
expect 0 "steps: 2$n.*norm: (5\.0000000|4\.9999999)" solve "-F=$work/é 😀.mtx" "--rhs=$work/sides" -R=gmres
expect 0 "norm: 0\.(5000000|4999999)" solve "-F=$work/complex" -R=bicgstab
# Its ordering takes long enough to be seen.
awk 'BEGIN { n = 400; print "%%MatrixMarket matrix coordinate real symmetric"; print n * n, n * n, 3 * n * n - n - 1
  for (i = 1; i <= n * n; i++) { print i, i, 5; if (i > 1) print i, i - 1, -1; if (i > n) print i, i - n, -1 } }' >"$work/long.mtx"
TERMINAL=1 expect 0 'ordering, [0-9]+%.*method: ldl' solve "-F=$work/long.mtx" -R=ldl -P=metis
TERMINAL=1 expect 0 'step 64, residual [0-9.]+e[-+][0-9]+.*step 128, .*steps: 18' solve -R=cg
expect 1 "${n}steps: [0-9]+${n}residual: [0-9.]+e[-+][0-9]+$" solve "-F=$work/singular" -R=gmres
expect 1 'row 1' solve "-F=$work/hollow" -R=gmres --precond=jacobi
expect 2 'cannot use -P or --dense with an iterative method' solve -R=cg --dense
expect 2 'cannot use -P or --dense with an iterative method' solve -P=auto -R=gmres
expect 2 'cannot use --precond or --tol with a direct method' solve --precond=none
expect 2 'cannot use --precond or --tol with a direct method' solve -R=lu --tol=1e-6
for flag in --precond=ssor --tol=0 --tol=1e-8x --tol=1e999 --tol=NaN; do
  expect 2 "cannot use $flag${n}usage: solve" solve -R=cg "$flag"
done

expect 0 '^10 products of 100 x 100: 100000 of 100000 entries are correct$' gemm

mapfile -t kernel_devices < <("$here/run.sh" run c info --opencl | grep -Ex 'opencl:[0-9]+')
if [[ ${#kernel_devices[@]} -gt 0 || ,${CULVERT_REQUIRE:-}, == *,opencl[,:]* ]]; then
  expect 0 "platforms: [1-9].*platform .+$n  vendor: .+$n  version: OpenCL .+_PROFILE$n${n}opencl:0$n" info --opencl
else
  expect 0 'OpenCL platforms: 0' info --opencl
  echo "skipped: kernels on OpenCL devices, of which there is none"
  skipped=$((skipped + 3))
fi
expect 2 'usage: info' info --cuda
expect 2 'usage: mandelbrot' mandelbrot --help
expect 0 "^(vector [0-9]+: squared distance [0-9.]+$n){10}10 of 10 neighbours are correct$" search
if [[ $language != c ]]; then
  expect 0 "^largest error of a centre: 0\.0[01][0-9]+${n}time: " kmeans
  expect 0 "^largest error of a weight: 0\.0[01]" logistic
  expect 0 "^best mean sale: 999\.(49|50)" group-by
  expect 0 "^value at risk: 4[56]\." value-at-risk
  expect 0 "^noise that is left: 0\.01" spectral-filter
  # The mean pull in a normal cloud is 1 / (π √3), and it acts for 0.04.
  expect 0 "^mean speed: 0\.007" nbody
  expect 0 "^by the formula: 10\.45${n}by simulation: 10\.4[2-8]$" black-scholes
  expect 0 "^largest difference: 0\.000" tiled-product
  expect 0 "^share within one deviation: 0\.68[23]" histogram
  expect 0 "^share of the first tenth: 0\.28" pagerank
  expect 0 "^eigenvalues: (0\.[0-9]+ ){5}1\.0000${n}share of nodes with their own community: (1\.0000|0\.99[0-9]+)$" clusters
  # A beam of this size has 33.4 and 50.1 Hz. Coarse bricks are a little stiffer.
  expect 0 "^10500 unknowns, [0-9]+ steps${n}mode 1: 3[34]\.[0-9] Hz${n}mode 2: 5[01]\.[0-9] Hz$n.*wrote " modes "$work/modes.png"
  drawn "$work/modes.png" 1 $((96 * 1025 + 49))
  expect 2 'usage: modes' modes --help
fi
if [[ -n $on_cuda || ${#kernel_devices[@]} -gt 0 ]]; then
  for id in "${CULVERT_DEVICE:-}" "${kernel_devices[@]}"; do
    CULVERT_DEVICE=$id expect 0 '^11444777 of 11444777 sums are correct$' vector-add
    CULVERT_DEVICE=$id expect 0 "^wrote .*: 1024 x 768${n}area of the set: 1\.5$" mandelbrot "$work/set$id.png"
    drawn "$work/set$id.png"
  done
  expect 1 'absent/set.png' mandelbrot "$work/absent/set.png"
  all='2048 of 2048 values are'
  [[ $language == c ]] ||
    expect 0 "^devices: .*${kernel_devices[*]: -1}]${n}all at once: $all 1${n}one by one: $all 2${n}by futures: $all 3$" pool
else
  echo "skipped: kernels on cpu, which need an OpenCL driver"
  skipped=$((skipped + 5))
fi

fractions="(${n}0\.[0-9]+){96}$"
expect 0 "^0\.12720795${n}0\.853468955${n}0\.265648872${n}0\.796055257$fractions" random
expect 0 "^0\.12720795$n" random --generator=philox --seed=1234
expect 0 '^0\.[02-9]' random --seed=18446744073709551615
for flag in --seed=-1 --seed=18446744073709551616 --seed= --generator=mt19937; do
  expect 2 'usage: random' random "$flag"
done
for generator in xorwow mrg32k3a sobol; do
  CULVERT_DEVICE=cpu expect 1 'cuda' random "--generator=$generator"
done
if [[ -n $on_cuda ]]; then
  expect 0 "^0\.145467639${n}0\.820180893${n}0\.550399244${n}0\.294830292$fractions" random --generator=xorwow
  expect 0 "^0\.[0-9]+(${n}0\.[0-9]+){3}$fractions" random --generator=mrg32k3a
  expect 0 "${n}0\.5${n}0\.75${n}0\.25$n" random --generator=sobol
  expect 1 'seed' random --generator=sobol --seed=1234
fi

# Four points about (10, 10): two lie 10 away along (0.6, 0.8), and two lie 5 away across it.
matrix cross 'array integer general' '4 2' 16 4 14 6 18 2 7 13
matrix line 'coordinate real general' '3 3 2' '1 2 -3' '1 3 3'
matrix row 'array real general' '1 2' 1 2
matrix level 'array real general' '3 1' 0.1 0.1 0.1
matrix missing 'array real general' '2 1' 1 nan
npy cross.npy '|u1' '4, 2' '\x10\x12\x04\x02\x0e\x07\x06\x0d'
npy pair.npy '<f4' '2, 1' '\x00\x00\x80\x3f\x00\x00\x40\x40'
npy vector.npy '|u1' '2,' '\x01\x02'
cross="^rows: 4${n}columns: 2${n}components: 2${n}1: variance 6\.666667e\+01, share 0\.800000, direction 0\.600000 0\.800000"
cross+="${n}2: variance 1\.666667e\+01, share 0\.200000, direction 0\.800000 -0\.600000$"
expect 0 "^rows: 5${n}columns: 3${n}components: 3${n}1: variance 1\.410321e\+01, share 0\.940214, direction 0\.413550 0\.902657 0\.119113$n" pca
expect 0 "$cross" pca "$work/cross"
expect 0 "$cross" pca "$work/cross.npy"
expect 0 '1: variance 2\.000000e\+00, share 1\.000000, direction 1\.000000$' pca "$work/pair.npy"
expect 0 "components: 1${n}1: variance 6\.000000e\+00, share 1\.000000, direction 0\.000000 0\.707107 -0\.707107$" pca "$work/line"
expect 0 'components: 0$' pca "$work/level"
expect 1 'must have 2 axes, but has 1' pca "$work/vector.npy"
expect 1 'at least 2 rows.*is 1 x 2' pca "$work/row"
expect 1 'is complex' pca "$work/complex"
expect 1 'NaN|nan' pca "$work/missing"
expect 2 'usage: pca' pca --help

# With weights of zero every digit is as likely, so bad files need no public data.
mkdir "$work/zero" "$work/short"
for file in conv1:500 conv1.bias:20 conv2:25000 conv2.bias:50 ip1:400000 ip1.bias:500 ip2:5000 ip2.bias:10; do
  head -c $((4 * ${file#*:})) /dev/zero >"$work/zero/${file%:*}.bin"
done
head -c 1999 /dev/zero >"$work/short/conv1.bin"
zero=(lenet "--weights=$work/zero")
head -c 784 /dev/zero | pgm black 'P5 28 28 255\n'
head -c 782 /dev/zero | pgm cut 'P5\r\n28 28\r\n255\r\n'
head -c 785 /dev/zero | pgm long 'P5 28 28 255\n'
head -c 1024 /dev/zero | pgm large 'P5 32 32 255\n'
pgm colour 'P6 28 28 255\n' </dev/null
pgm bright 'P2 28 28 15 16' </dev/null
pgm few 'P2 28 28 15 1 2' </dev/null
idx two 02 1c 1568 '\x02\0\x07'
idx cut 02 1c 1567 '\x02\0\x07'
idx small 01 0e 196 '\x01\0'
idx uneven 02 1c 1568 '\x01\0'
idx letters 01 1c 784 '\x01\x1a'
idx swapped 01 1c 784 '\x01\0' && cp "$work"/swapped/t10k-{labels.idx1,images-idx3}-ubyte
idx damaged 01 1c 784 '\x01\0' && gzip "$work"/damaged/* && truncate -s -12 "$work"/damaged/*images*
expect 0 "black.pgm: 0$n ( 0\.1000000){10}${n}correct: 1 of 2$" "${zero[@]}" "--mnist=$work/two" "$work/black.pgm"
expect 2 'without --weights.*mnistCUDNN/data' lenet
expect 2 "cannot use --algorithm=best${n}usage: lenet" "${zero[@]}" --algorithm=best
CULVERT_DEVICE=cpu expect 1 'FFT' "${zero[@]}" --algorithm=fft "$work/black.pgm"
expect 1 'absent/conv1.bin: No such file' lenet "--weights=$work/absent"
expect 1 'conv1.bin: has 1999 bytes, but its 500 floats need 2000' lenet "--weights=$work/short"
expect 1 'zero: Is a directory' "${zero[@]}" "$work/zero"
for bad in 'cut.pgm: has 782 bytes of pixels, but needs 784' 'long.pgm: has more than' 'large.pgm: is 32 x 32' \
  'colour.pgm: is not a PGM' 'bright.pgm: a pixel is 16, above the maximum of 15' 'few.pgm: a pixel is missing'; do
  expect 1 "$bad" "${zero[@]}" "$work/${bad%%:*}"
done
for bad in 'zero: has no t10k-images-idx3-ubyte' 'cut/.*ubyte: has 1583 bytes, but 2 images need 1584' \
  'small/.*ubyte: its images are 14 x 14' 'uneven/.*ubyte: has 1 labels for 2 images' 'letters/.*ubyte: has the label 26' \
  'swapped/.*ubyte: is not an IDX file of images' 'damaged/.*gz: its gzip data is damaged'; do
  expect 1 "$bad" "${zero[@]}" "--mnist=$work/${bad%%[/:]*}"
done

if [[ $language == c ]]; then
  expect 2 "no sample 'train' in c" train
else
  expect 0 "training on: 4000 .*step 500 of 500: loss 0\.[0-9]+${n}accuracy: (9[0-9]|100)\.[0-9]+% \([0-9]+ of 1000 " train
  expect 1 'two: needs at least 5 images' train "--mnist=$work/two"
  cp "$work"/letters/t10k-images-idx3-ubyte "$work/two/train-images-idx3-ubyte"
  cp "$work"/uneven/t10k-labels.idx1-ubyte "$work/two/train-labels-idx1-ubyte"
  expect 0 'training on: 1 .*step 3 of 3.* of 2 examples' train "--mnist=$work/two" --steps=3
  expect 2 'usage: train' train --steps=0
fi

if [[ -d $data/lenet && -d $data/mnist ]]; then
  lenet=(lenet "--weights=$data/lenet")
  expected() { grep "$1" "$data/lenet/expected.tsv" | cut -f 3-; }
  expect 0 'one_28x28.pgm: 1.*three_28x28.pgm: 3.*five_28x28.pgm: 5' "${lenet[@]}"
  printed 1e-6 < <(expected pgm)
  expect 0 '^correct: 9903 of 10000$' "${lenet[@]}" "--mnist=$data/mnist"
  if [[ -n $on_cuda ]]; then
    expect 0 "five_28x28.pgm: 5$n.*${n}algorithm: fft \(.+\)$" "${lenet[@]}" --algorithm=fft "$data/lenet/five_28x28.pgm"
    printed 1e-6 < <(expected five)
  fi

  five() { tail -c 784 "$data/lenet/five_28x28.pgm"; }
  five | pgm saved-crlf 'P5\r\n# a\r\n28 # b\r\n28\r\n255\r\n' '\r\n'
  five | pgm saved-comments 'P5#a\n28\t28 255# b\n# c\n'
  five | od -An -v -tu1 | sed 's/$/\r/' | pgm saved-plain 'P2\r\n28 28\r\n# a\r\n255\r\n'
  five | od -An -v -tu1 -w1 | awk '{ print 4 * $1 }' | pgm saved-scaled 'P2 28 28 1020\n'
  printf '%b' "$(five | od -An -v -tx1 -w1 | sed 's/ \(..\)/\\x\1\\x\1/' | tr -d '\n')" | pgm saved-deep 'P5 28 28 65535\n'
  expect 0 "^([^$n]*: 5${n}[ .0-9]+$n?){5}$" "${lenet[@]}" "$work"/saved-*.pgm
  printed 1e-6 < <(for _ in 1 2 3 4 5; do expected five; done)
  [[ $language == c ]] || expect 0 'training on: 8000 .*accuracy: 9[4-9]\.[0-9]+% \([0-9]+ of 2000 ' train "--mnist=$data/mnist"
else
  echo "skipped: lenet and train on LeNet's weights and MNIST, which are absent; set CULVERT_DATA"
  skipped=$((skipped + 5))
fi

if [[ $language == java && -d $here/graaljs ]]; then
  expect 0 "row 1 starts: -1 2 -1 0${n}method: cholesky${n}middle: 1\\.000000${n}largest error: [0-9.]+e-1[0-9]$" script
  echo "console.log(Polyglot.eval('grcuda', 'int[3]').length); Polyglot.eval('grcuda', 'TRT')" >"$work/own.js"
  expect 1 'script: .*TRT is left out' script "$work/own.js"
  expect 1 'script: .*absent\.js' script "$work/absent.js"
  expect 2 'usage: script' script --help
elif [[ $language == java ]]; then
  echo "skipped: script, because GraalJS is absent"
  skipped=$((skipped + 4))
fi

if [[ -d $data/matrices ]]; then
  for method in chol ldl lu qr; do
    for ordering in symrcm symamd none; do
      expect 0 "$laplacian${n}method: $method${n}ordering: $ordering$n.*$tiny${n}norm: 42508\.2937032" \
        solve "-F=$data/matrices/lap2D_5pt_n100.mtx" "-R=$method" "-P=$ordering"
    done
    expect 0 "method: $method$n.*$tiny${n}norm: 410\.093750900" solve "-F=$data/matrices/gr_900_900_crg.mtx" --dense "-R=$method"
  done
else
  echo "skipped: the public matrices, which are absent; set CULVERT_DATA"
  skipped=$((skipped + 12))
fi

echo "$language: $passed passed, $failed failed, $skipped skipped"
[[ $failed == 0 ]]
