#!/usr/bin/env bash
# Builds ptovm for arm64 in build-arm64, and runs under qemu-user the golden tests and the tests that
# hold each kernel to its definition. It needs Debian, and no arm64 machine.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

tools/install-packages.sh g++-aarch64-linux-gnu qemu-user clang-19

# Debian cannot install LLVM for two architectures at once, so the packages are only unpacked.
root=$PWD/build-arm64/root
if [[ ! -d $root ]]; then
  state=$PWD/build-arm64/apt
  mkdir -p "$state"/{lists,archives}/partial
  apt=(apt-get -o "Dir::State=$state" -o "Dir::Cache=$state" -o Dir::State::status=/dev/null
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=true -qq)
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends llvm-19-dev libzstd-dev zlib1g-dev \
    libedit-dev libcli11-dev libminizip-dev nlohmann-json3-dev doctest-dev
  for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$state/root"
  done
  find "$state/root" -type l -lname '/*' -printf '%p\0%l\0' |
    while IFS= read -rd '' link && IFS= read -rd '' target; do
      ln -sfn "$root$target" "$link"
    done
  sed -i "s|\([\";]\)/usr/lib/|\1$root/usr/lib/|g" "$state"/root/usr/lib/llvm-19/lib/cmake/llvm/LLVMExports.cmake
  mv "$state/root" "$root"
fi

cmake --preset arm64
cmake --build --preset arm64 --parallel "$(nproc)"
ctest --preset arm64 --parallel "$(nproc)"
