#!/usr/bin/env bash
# Runs the manual's examples and tries its table of back ends. Usage, through run.sh: docs_test.sh [PART...]
# The parts are support, c, java, csharp and js. Each runs in a new folder with the files that the examples name.
set -euo pipefail
docs=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
stage=${docs%/*}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$docs"/files/* "$work"
cd "$work"

part() {
  case $1 in
  support) SUPPORT_TABLE=$docs/backends.md "$stage/bin/docs-support" ;;
  c) "$stage/bin/docs-examples" ;;
  java) java -Xcheck:jni -Dpolyglot.engine.WarnInterpreterOnly=false \
    -cp "$docs/examples.jar:$stage/java/*:$stage/truffle/*" Examples ;;
  csharp) dotnet "$stage/csharp/Culvert.Examples.dll" ;;
  js) cat "$docs"/{runner,examples}.js >all.js && "$stage/run.sh" run java script all.js ;;
  *) echo "there is no part '$1'; the parts are support, c, java, csharp and js" >&2 && return 2 ;;
  esac
}

if [[ $# == 0 ]]; then
  set -- support c
  [[ ! -d $stage/java ]] || set -- "$@" java
  [[ ! -d $stage/csharp ]] || set -- "$@" csharp
  if [[ -d $stage/graaljs ]]; then set -- "$@" js; else echo "skipped: JavaScript, because GraalJS is absent"; fi
fi
failed=()
for name; do
  echo "-- $name"
  part "$name" || failed+=("$name")
done
[[ ${#failed[@]} == 0 ]] || { echo "failed: ${failed[*]}" && exit 1; }
