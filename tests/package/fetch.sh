#!/usr/bin/env bash
# Builds the example against ptovm fetched from a git URL. That compiles the library afresh, so
# it is not optimised, and ctest leaves it to .ci/run. usage: fetch.sh URL [TAG]
set -euxo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake -S "$(dirname "$0")/consumer" -B "$scratch" -G Ninja -DCMAKE_BUILD_TYPE= \
  -DPTOVM_URL="$1" -DPTOVM_TAG="${2:-main}"
cmake --build "$scratch" --parallel "${JOBS:-$(nproc)}"
"$scratch/consumer"
