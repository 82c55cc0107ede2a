#!/usr/bin/env bash
# Fuzzes one parser from its seeds. Usage: fuzz.sh BUILD PARSER [LIBFUZZER OPTIONS]
# What it has tried stays in BUILD/fuzz/PARSER until the next run, and an input that fails is saved beside that.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
corpus=$1/fuzz/$2
rm -rf "$corpus"
mkdir -p "$corpus"
exec "$1/stage/bin/fuzz" --parser="$2" -max_len=2048 -timeout=60 -dict="$here/words.dict" -artifact_prefix="$corpus-" \
  -print_funcs=0 "${@:3}" "$corpus" "$here/seeds/$2"
