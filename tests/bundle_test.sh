#!/usr/bin/env bash
# Checks how run.sh unpacks a bundle, on one that holds a single sample. Usage: bundle_test.sh RUN_SH
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle="$work/a bundle"
mkdir -p "$bundle" "$work/part/bin" "$work/path"
cp "$1" "$bundle/run.sh"

# Usage: expect WHAT WANTED GOT
expect() { [[ $3 == "$2" ]] || { printf 'FAILED: %s\nwanted: %s\ngot: %s\n' "$@" && exit 1; }; }

# The sample fails if it has inherited the lock. This tar is slow, and counts its runs.
printf '#!/bin/sh\ntest ! -e /proc/self/fd/9 && echo hello\n' >"$work/part/bin/sample-hello"
printf '#!/usr/bin/env bash\necho run >>%q\nsleep 0.5\nexec %q "$@"\n' "$work/runs" "$(type -P tar)" >"$work/path/tar"
chmod +x "$work/part/bin/sample-hello" "$work/path/tar"
tar -C "$work/part" -cJf "$bundle/culvert.tar.xz" .
# A bundle may come from a machine whose clock is ahead.
touch -d tomorrow "$bundle/culvert.tar.xz"

for _ in 1 2 3 4; do PATH=$work/path:$PATH "$bundle/run.sh" run c hello >>"$work/out" 9<&- & done
wait
expect 'four first calls at once' 4 "$(grep -cx hello "$work/out")"
expect 'the times that they unpack' 1 "$(wc -l <"$work/runs")"

expect 'a peer that is left out' 'skipped: JavaCPP, because its jars are absent' "$("$bundle/run.sh" contender javacpp 2>&1)"

head -c 100 "$bundle/culvert.tar.xz" >"$bundle/cut.tar.xz"
status=0
"$bundle/run.sh" run c hello >"$work/out" 2>&1 || status=$?
expect 'a part that is cut short' "1 $bundle/cut.tar.xz could not be unpacked" "$status $(tail -n 1 "$work/out")"
