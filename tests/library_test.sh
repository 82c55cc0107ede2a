#!/usr/bin/env bash
# Usage: library_test.sh LIBRARY READELF
set -euo pipefail

needed=$("$2" --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
exported=$("$2" --wide --dyn-syms "$1" | awk '$5 != "LOCAL" && $7 ~ /^[0-9]+$/ { print $8 }')
grep -qx culvert_version <<<"$exported"
if grep -Ev '^(lib(c|m|dl|pthread|rt)\.so|ld-linux)' <<<"$needed" || grep -v '^culvert_' <<<"$exported"; then
  echo "the library should neither need nor export the above"
  exit 1
fi
