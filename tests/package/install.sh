#!/usr/bin/env bash
# Installs a build, moves it, and uses the command and the library from where they then lie.
# usage: install.sh BUILD_FOLDER
set -euxo pipefail
build=$1
consumer=$(cd "$(dirname "$0")/consumer" && pwd)
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A link that leaves the manual works in the checkout, but not here.
check_links() {
  local page target
  for page in "$1/README.md" "$1"/docs/*.md; do
    while read -r target; do
      [[ -e $(dirname "$page")/$target ]] || return 1
    done < <(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page")
  done
}

# A header that only this copy has shows which headers are found.
use_cxx() {
  local prefix=$1
  echo 'constexpr int onlyHere = 7;' >"$prefix/share/ptovm/stdlib/include/only_here.h"
  printf '#include <only_here.h>\n__global__ void k() { printf("%%d\\n", onlyHere); }\n' >probe.cpp
  [[ $("$prefix/bin/ptovm" run probe.cpp) == 7 ]]
  "$prefix/bin/ptovm" cc "$prefix/share/ptovm/programs/host/square.cpp" -o square
  [[ $(./square) == 40000 && $(ldd square) == *"$prefix/lib"* ]]
}

# A file that only this copy of the standard library has shows which copy is found.
use_installation() {
  local prefix=$1
  echo '.equ ONLY_HERE = 7' >"$prefix/share/ptovm/stdlib/only_here.pto"
  printf '.include <only_here.pto>\nprint "{}", ONLY_HERE\n' >probe.pto
  [[ $("$prefix/bin/ptovm" run probe.pto) == 7 ]]
  "$prefix/bin/ptovm" test "$prefix/share/ptovm/programs/first"
  echo '; only here' >"$(find "$prefix/share/ptovm/isa" -name tadd.pto)"
  [[ $("$prefix/bin/ptovm" isa tadd) == *'; only here' ]]
  grep -q -- 'max\\-steps' "$prefix/share/man/man1/ptovm.1"
  grep -q '^complete ' "$prefix/share/bash-completion/completions/ptovm"
  grep -q source.pto "$prefix/share/ptovm/pto.tmLanguage.json"
  use_cxx "$prefix"
  check_links "$prefix/share/doc/ptovm"
}

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first 'moved é'
use_installation "$scratch/moved é"

cmake -S "$consumer" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$scratch/moved é"
cmake --build consumer
consumer/consumer
echo 'broken on purpose' >'moved é/share/ptovm/stdlib/sync.pto'
[[ $(consumer/consumer 2>&1) == *'broken on purpose'* ]]
[[ $(nm --dynamic --defined-only --demangle "$(find 'moved é' -name libptovm.so)") != *llvm::* ]]

if command -v dpkg-shlibdeps >/dev/null; then
  cpack --config "$build/CPackConfig.cmake" -B package
  [[ $(dpkg-deb --field package/ptovm_*.deb Depends) == *libc6* ]]
  [[ $(dpkg-deb --field package/ptovm_*.deb Recommends) == clang-19 ]]
  dpkg-deb --extract package/ptovm_*.deb unpacked
  use_installation "$scratch/unpacked/usr"
fi
