#!/usr/bin/env bash
# Runs clang-tidy on a file of kernel code, and on the headers of ptovm that it includes.
set -euo pipefail
flags=(-std=gnu++17 -w -Wno-c++11-narrowing -Wno-missing-template-arg-list-after-template-kw
  -D__PTOVM__ -D__CCE__ -D__NPU_ARCH__=2201 -DMEMORY_BASE
  -D__CCE_AICORE__=220 -D__DAV_VEC__ -Istdlib/include -iquote "$(dirname "$1")"
  -include ptovm/builtins.h -include ptovm/launch.h)
# The vendor's API fixes the names, mixes integer types, and takes addresses as integers.
checks=-readability-identifier-naming,-bugprone-narrowing-conversions,-performance-no-int-to-ptr
# A parameter may be for the other kind of core, and the acl headers are C.
checks+=,-misc-unused-parameters,-modernize-use-using,-bugprone-multi-level-implicit-pointer-conversion

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
copy=$folder/$(basename "$1")
sed 's/<<<.*>>>//; s/\[aicore\]//' "$1" >"$copy"
# Some golden tests are meant not to compile, or only with their own options.
if [[ $1 == tests/golden/* ]] && ! clang++-19 -fsyntax-only "${flags[@]}" "$copy" 2>/dev/null; then
  exit 0
fi
clang-tidy-19 --quiet --config-file=.clang-tidy --checks="$checks" \
  --header-filter='stdlib|tests|programs' "$copy" -- "${flags[@]}"
