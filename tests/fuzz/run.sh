#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
# Builds the fuzzer and runs the targets side by side, by default all of them for ten minutes.
# Corpora, logs and faulty inputs stay in build-fuzz/fuzz/TARGET.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(assembly pto-ir bytecode npy repl generator)

cmake --preset fuzz
cmake --build --preset fuzz --target ptovm_fuzz

# LLVM's allocators poison memory in headers, and its uninstrumented library then uses that memory.
export ASAN_OPTIONS=allow_user_poisoning=0 UBSAN_OPTIONS=print_stacktrace=1

jobs=()
for target in "${targets[@]}"; do
  folder=build-fuzz/fuzz/$target
  mkdir -p "$folder/corpus"
  PTOVM_FUZZ_TARGET=$target PTOVM_FUZZ_SEEDS=$folder/corpus build-fuzz/bin/ptovm_fuzz \
    -max_total_time="$seconds" -max_len=4096 -timeout=60 -print_final_stats=1 \
    -artifact_prefix="$folder/" "$folder/corpus" >"$folder/log" 2>&1 &
  jobs+=($!)
done

status=0
for index in "${!targets[@]}"; do
  log=build-fuzz/fuzz/${targets[index]}/log
  if wait "${jobs[index]}"; then
    echo "${targets[index]}: $(grep '^Done' "$log")"
  else
    echo "${targets[index]}: FAILED, see $log"
    status=1
  fi
done
exit "$status"
