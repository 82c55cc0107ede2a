#!/usr/bin/env bash
# Runs what has been built, in the build's stage folder or in a bundle. A bundle's parts are unpacked on first use.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

usage() {
  echo "usage: run.sh run [c|java|csharp SAMPLE [ARGS]] | test [SUITE [ARGS]] | bench [CASE... | sweep|direct|iterative [OPTIONS]]" >&2
  echo "suites: c, java, csharp, polyglot, interop, numpy, sanitizer, c-samples, java-samples, csharp-samples," >&2
  echo "        java-raw, csharp-raw, lambdas (with DEVICE...), docs, c-load, java-load, csharp-load (with SECONDS, or 120)," >&2
  echo "        java-service, csharp-service (with SECONDS, or 300)" >&2
  exit 2
}

# Several commands may start at once, and none may load a file that another is still writing.
unpack() {
  local part
  flock 9
  for part; do
    [[ $part.unpacked -nt $part ]] || { tar -xJf "$part" -C "$here" && touch -r "$part" -d '+1 second' "$part.unpacked"; } &
  done
  wait
  for part; do
    [[ $part.unpacked -nt $part ]] || { echo "$part could not be unpacked" >&2 && exit 1; }
  done
}

parts=("$here"/*.tar.xz)
[[ ! -f ${parts[0]} ]] || unpack "${parts[@]}" 9<"${BASH_SOURCE[0]}"

export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
[[ -d $here/jre ]] && export PATH=$here/jre/bin:$PATH
[[ -d $here/dotnet ]] && export DOTNET_ROOT=$here/dotnet PATH=$here/dotnet:$PATH

class_path="$here/java/*"

# Outside a UTF-8 locale, Java 17 cannot name a file with other characters than ASCII.
run_java() {
  [[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
  exec java -cp "$class_path" "$@"
}

# Usage: run_junit PACKAGE [ARGS]
run_junit() {
  run_java -Xcheck:jni -ea org.junit.platform.console.ConsoleLauncher execute --select-package "$1" \
    --fail-if-no-tests --disable-banner --disable-ansi-colors --details=summary "${@:2}"
}

# Only scripts get these jars. A bundle has no GraalJS.
add_truffle() { class_path+=":$here/truffle/*:$here/graaljs/*"; }

languages() {
  echo c
  [[ ! -d $here/java ]] || echo java
  [[ ! -d $here/csharp ]] || echo csharp
}

# Usage: has_raw LANGUAGE. A build with no CUDA headers lacks the raw add-ons.
has_raw() {
  case $1 in
  java) [[ -f $here/java/culvert-jcuda.jar ]] ;;
  csharp) [[ -f $here/csharp/Culvert.Cuda.dll ]] ;;
  *) false ;;
  esac
}

all_suites() {
  local language
  for language in $(languages); do
    echo "$language" "$language-samples"
    if has_raw "$language"; then
      echo "$language-raw"
    elif [[ $language != c ]]; then
      echo "skipped: $language-raw, because this build lacks the raw add-ons" >&2
    fi
    [[ $language != java ]] || echo polyglot
  done
  [[ ! -d $here/lambdas ]] || echo lambdas
  echo interop numpy docs
}

sample() {
  [[ $# -ge 2 ]] || usage
  local words names=("$here"/bin/sample-*)
  names=("${names[@]##*/sample-}")
  if [[ $1 != c && -f $here/samples.txt ]]; then
    mapfile -t names <"$here/samples.txt"
    names+=(black-scholes clusters group-by histogram kmeans logistic modes nbody pagerank pool service
      spectral-filter tiled-product train value-at-risk)
  fi
  [[ $1 != java || ! -d $here/graaljs ]] || names+=(script)
  if [[ ! $2 =~ ^[a-z0-9-]+$ || " ${names[*]} " != *" $2 "* ]]; then
    echo "there is no sample '$2' in $1; the samples are: ${names[*]}" >&2
    exit 2
  fi
  case $1 in
  c) exec "$here/bin/sample-$2" "${@:3}" ;;
  java)
    # vector-add is the class VectorAdd.
    IFS=- read -ra words <<<"$2"
    [[ $2 != script ]] || add_truffle
    run_java "culvert.samples.$(printf %s "${words[@]^}")" "${@:3}"
    ;;
  csharp) exec dotnet "$here/csharp/Culvert.Samples.dll" "${@:2}" ;;
  *) usage ;;
  esac
}

load() {
  [[ $CULVERT_LOAD_SECONDS =~ ^[0-9]+$ ]] || usage
  case $1 in
  c) exec "$here/bin/load" --gtest_brief=1 ;;
  # The heap is small and resident from the start, so that collections are frequent and growth is not the heap's.
  java)
    run_java -Xms128m -Xmx128m -XX:+AlwaysPreTouch -ea org.junit.platform.console.ConsoleLauncher execute \
      --select-package culvert --include-classname '.*Load' --fail-if-no-tests --disable-banner \
      --disable-ansi-colors --details=summary
    ;;
  csharp) exec dotnet "$here/csharp/Culvert.Tests.dll" Culvert.Tests.Load ;;
  *) usage ;;
  esac
}

suite() {
  if [[ $1 =~ ^(java|csharp)-(raw|fake)$ ]] && ! has_raw "${1%-*}"; then
    echo "$1 tests a raw add-on, which this build lacks; build again with the headers of CUDA and cuDNN" >&2
    exit 2
  fi
  case $1 in
  c) exec "$here/bin/conformance" --gtest_brief=1 "${@:2}" ;;
  java) run_junit culvert "${@:2}" ;;
  java-raw) run_junit jcuda --exclude-package jcuda.fake "${@:2}" ;;
  csharp-raw) exec dotnet "$here/csharp/Culvert.Tests.dll" Culvert.Tests.Raw ;;
  # These two need tests/raw's fake CUDA, which CTest gives them.
  java-fake) run_junit jcuda.fake "${@:2}" ;;
  csharp-fake) exec dotnet "$here/csharp/Culvert.Tests.dll" Culvert.Tests.Fake ;;
  polyglot)
    add_truffle
    class_path+=":$here/polyglot/*"
    if [[ ! -d $here/graaljs ]]; then
      echo "skipped: the tests through JavaScript, because GraalJS is absent"
      set -- "$@" --exclude-classname '.*JavaScriptTest'
    fi
    run_junit culvert.polyglot "${@:2}"
    ;;
  csharp) exec dotnet "$here/csharp/Culvert.Tests.dll" "${@:2}" ;;
  lambdas)
    [[ $# -gt 1 ]] || set -- "$1" "$("$here/bin/sample-info" | sed -n 's/^default device: \([a-z0-9:]*\).*/\1/p')"
    (suite java-lambdas "${@:2}") && (suite csharp-lambdas Debug all "${@:2}") && suite csharp-lambdas Release all "${@:2}"
    ;;
  java-lambdas)
    # Only Java 25 loads the class files of every release.
    if [[ -d $here/lambdas/java25 && $(java -version 2>&1) == *'version "25'* ]]; then
      class_path+=":$here/lambdas/java25"
    else
      echo "skipped: the class files of Java 18 to 25, whose lambdas run as those of 17"
    fi
    class_path+=":$here/lambdas/java17"
    run_java DrawnLambdas "${@:2}"
    ;;
  csharp-lambdas) exec dotnet "$here/lambdas/$2.dll" "${@:3}" ;;
  docs) exec "$here/docs/docs_test.sh" "${@:2}" ;;
  interop) exec python3 "$here/interop_test.py" "$here/lib/libculvert.so.1" "${@:2}" ;;
  numpy) exec python3 -B "$here/numpy_test.py" "$here/lib/libculvert.so.1" "${@:2}" ;;
  sanitizer)
    # Some tests provoke errors from the driver on purpose, so only faults in memory are reported.
    # The Faults suite makes such a fault on purpose, and child processes never end under this tool.
    exec compute-sanitizer --error-exitcode 1 --report-api-errors no "$here/bin/conformance" --gtest_brief=1 \
      '--gtest_filter=*/cuda*-*/Faults.*:*/Exit.*:*/Signals.*:*/Forks.*:*/HugeLimits.*' "${@:2}"
    ;;
  *-load) CULVERT_LOAD_SECONDS=${2:-120} load "${1%-load}" ;;
  *-service) exec python3 -B "$here/service_test.py" "$here/run.sh" "${1%-service}" "${2:-300}" ;;
  *-samples) exec "$here/samples_test.sh" "${1%-samples}" ;;
  *) usage ;;
  esac
}

contender() {
  case $1 in
  c | baseline | openblas) [[ ! -x $here/bin/bench-$1 ]] || exec "$here/bin/bench-$1" "${@:2}" ;;
  # A small young generation, so that collections run all through the pause case.
  java) run_java -Xmn32m culvert.bench.Bench "${@:2}" ;;
  csharp) exec dotnet "$here/csharp/Culvert.Bench.dll" "${@:2}" ;;
  javacpp)
    compgen -G "$here/java/javacpp*.jar" >/dev/null && run_java culvert.bench.JavaCppPeer "${@:2}"
    echo "skipped: JavaCPP, because its jars are absent" >&2
    ;;
  sweep) run_java culvert.bench.Sweep ;;
  direct) run_java culvert.bench.Direct ;;
  iterative) run_java culvert.bench.Iterative ;;
  peers) exec python3 "$here/peers.py" "${@:2}" ;;
  esac
}

case ${1:-}:$# in
run:1)
  for language in $(languages); do
    echo "== $language"
    (sample "$language" solve)
  done
  ;;
test:1)
  failed=()
  for name in $(all_suites); do
    echo "== $name"
    (suite "$name") || failed+=("$name")
  done
  [[ ${#failed[@]} == 0 ]] || { echo "failed: ${failed[*]}" && exit 1; }
  ;;
run:*) sample "${@:2}" ;;
test:*) suite "${@:2}" ;;
bench:*)
  [[ ! ${2:-} =~ ^(sweep|direct|iterative)$ ]] || exec python3 -B "$here/$2/$2.py" "${@:3}"
  LANGUAGES=$(languages) exec "$here/bench.sh" "${@:2}"
  ;;
contender:*) contender "${@:2}" ;;
*) usage ;;
esac
