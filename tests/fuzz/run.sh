#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
# Builds the fuzzer and runs each target on a core of its own, by default all for ten minutes each.
# Corpora, logs and faulty inputs stay in build-fuzz/fuzz/TARGET.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(assembly pto-ir bytecode npy npz safetensors repl generator rewriter)

cmake --preset fuzz
cmake --build --preset fuzz --target ptovm_fuzz

# LLVM's allocators poison memory in headers, and its uninstrumented library then uses that memory.
export ASAN_OPTIONS=allow_user_poisoning=0 UBSAN_OPTIONS=print_stacktrace=1

fuzz() {
  local seconds=$1 target=$2 folder=build-fuzz/fuzz/$2
  mkdir -p "$folder/corpus"
  if PTOVM_FUZZ_TARGET=$target PTOVM_FUZZ_SEEDS=$folder/corpus build-fuzz/bin/ptovm_fuzz \
    -max_total_time="$seconds" -max_len=4096 -timeout=60 -print_final_stats=1 \
    -artifact_prefix="$folder/" "$folder/corpus" >"$folder/log" 2>&1; then
    echo "$target: $(grep '^Done' "$folder/log")"
  else
    echo "$target: FAILED, see $folder/log"
    return 1
  fi
}
export -f fuzz

printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$@"' fuzz "$seconds"
