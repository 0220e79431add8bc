#!/usr/bin/env bash
# Installs what is missing on Debian 12, builds ptovm and runs an example; with --test, all tests.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

case "$*" in
  '' | --test) ;;
  *)
    echo "usage: tools/quickstart.sh [--test]" >&2
    exit 2
    ;;
esac

packages=(g++ cmake ninja-build llvm-19-dev libzstd-dev zlib1g-dev libedit-dev libcli11-dev
  libminizip-dev nlohmann-json3-dev doctest-dev clang-19 python3-dev pybind11-dev python3-numpy)
if [[ $* == --test ]]; then
  packages+=(dpkg-dev file)          # For the test of the Debian package.
  packages+=(parallel python3-pytest) # For the commands in the manual, and the Python package.
fi
tools/install-packages.sh "${packages[@]}"

cmake --preset default -DPython_EXECUTABLE=/usr/bin/python3
cmake --build --preset default --parallel "$(nproc)" --target ptovm ptovm_api ptovm_python

(set -x && build/bin/ptovm run programs/first/add.pto --show 'z[0, 0:4]')

if [[ $* == --test ]]; then
  cmake --build --preset default --parallel "$(nproc)"
  ctest --preset default --parallel "$(nproc)" --no-tests=error
fi
