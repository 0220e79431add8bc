#!/usr/bin/env bash
# Has GCC for arm64, whose char is unsigned, check the product's sources. The headers of the
# libraries are the host's. tests/arm64/run.sh builds and runs the real thing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools/install-packages.sh g++-aarch64-linux-gnu
compiler=(aarch64-linux-gnu-g++ -std=c++20 -fsyntax-only -Wall -Wextra -Wconversion -Wsign-conversion
  -Wno-missing-field-initializers -Werror -I. -Itools/api -isystem stdlib/include
  -isystem /usr/lib/llvm-19/include -idirafter /usr/include)
for name in VERSION DESCRIPTION CHECKOUT {DATA,RUNTIME,CHECKOUT}_FROM_BINARY DATA_FROM_LIBRARY \
  BINARY_FROM_RUNTIME; do
  compiler+=("-DPTOVM_$name=\"\"")
done

"${compiler[@]}" -DPTOVM_SIMD_NEON -DPTOVM_SIMD_TARGET=neon interp/kernels/simd/*.cpp
find build/{isa,assembler,interp,tools}/CMakeFiles -name 'unity_*.cxx' -print0 |
  xargs -0 -n 1 -P "$(nproc)" "${compiler[@]}"
