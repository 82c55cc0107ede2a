#!/usr/bin/env bash
# Builds and tests a sanitizer's preset, with the toolchain that ./dev has made.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export CONDA_PREFIX=$PWD/.toolchain
export PATH=$CONDA_PREFIX/bin:$PATH CMAKE_PREFIX_PATH=$CONDA_PREFIX LDFLAGS=-Wl,--as-needed,--disable-new-dtags,-rpath,$CONDA_PREFIX/lib
preset=${1:?usage: run.sh address|thread [--build-only | CTEST OPTIONS]}
[[ -f build/$preset/build.ninja ]] || cmake --preset "$preset" --log-level=WARNING
cmake --build --preset "$preset" --parallel "$(nproc)"
[[ ${2:-} == --build-only ]] || exec ctest --preset "$preset" "${@:2}"
