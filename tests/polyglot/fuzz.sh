#!/usr/bin/env bash
# Fuzzes the scripting language's parsers from their seeds. Usage: fuzz.sh BUILD [LIBFUZZER OPTIONS]
set -euo pipefail
work=$1/jazzer/corpus
mkdir -p "$work"
exec java -cp "$1/jazzer/*:$1/stage/java/*:$1/stage/truffle/*:$1/stage/polyglot/*" com.code_intelligence.jazzer.Jazzer \
  --target_class=culvert.polyglot.ParserFuzzer '--instrumentation_includes=culvert.polyglot.**' \
  '--custom_hook_includes=culvert.polyglot.**' "--reproducer_path=$1/jazzer" "-artifact_prefix=$1/jazzer/" \
  -max_len=512 "${@:2}" "$work" "$(dirname "${BASH_SOURCE[0]}")/seeds"
