#!/usr/bin/env bash
# Builds a wheel from a git URL with conda-forge's compilers and libraries, installs it, and runs
# the Python tests, now with ml_dtypes and safetensors. It is not optimised, to keep .ci/run short.
# usage: conda.sh URL
set -euxo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

micromamba create --yes --quiet --prefix "$scratch/env" --file "$root/tools/environment.yml"
inside() { micromamba run --prefix "$scratch/env" "$@"; }

CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) inside pip wheel --no-build-isolation --no-deps "git+$1" \
  -Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0 -Ccmake.define.PTOVM_WARNINGS_AS_ERRORS=ON
inside pip install --no-index ptovm-*.whl

[[ -f env/include/ptovm/ptovm.h ]]
inside ptovm cc env/share/ptovm/programs/host/square.cpp -o square
[[ $(./square) == 40000 ]]
PTOVM=$scratch/env/bin/ptovm inside python -B -m pytest "$root/tests/python" "$root/programs/python"
