#!/usr/bin/env bash
# Builds host programs with `ptovm cc`, and runs them.
# usage: host.sh PTOVM
set -euo pipefail
ptovm=$(realpath "$1")
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2; cat log >&2' ERR
cd "$scratch"
mkdir temporary
export TMPDIR=$scratch/temporary

# usage: ends STATUS PATTERN COMMAND...   What it prints is left in `log`.
ends() {
  local status=0
  "${@:3}" >log 2>&1 || status=$?
  # shellcheck disable=SC2053 # It is a pattern.
  [[ $status == "$1" && $(<log) == $2 ]] && return
  echo "status $status from: ${*:3}" >>log
  return 1
}

echo "objects, archives and the vendor's flags"
mkdir -p vendor/pto
echo '#error the header of the vendor' >vendor/pto/pto-inst.hpp
ends 0 '' "$ptovm" cc -c -xcce --cce-aicore-arch=dav-c220-vec -mllvm -cce-aicore-addr-transform \
  -Ivendor -std=c++17 -O2 -MD "$here/kernels.cpp"
grep -q 'kernels\.h' kernels.d
ar rc libkernels.a kernels.o
ends 0 '' "$ptovm" cc "$here/scenes.cpp" "$here/calls.cpp" -L . -lkernels -lascendcl -pthread \
  -o 'sc enes;'
mv 'sc enes;' scenes

echo "right programs"
for scene in calls lasting-memory arguments threads many-allocations; do
  ends 0 '' ./scenes $scene
done
ends 0 $'before\nkernel 18446744073709551615 9\nafter' ./scenes printing
ends 0 '*pipe-race*' ./scenes fork

echo "findings"
ends 1 '*kernels.cpp:23:*pipe-race*failed: launch 2, of addRows*scenes.cpp:*launch 3*as before*' \
  ./scenes race
[[ $(grep -c pipe-race log) == 1 ]]
ends 1 '*pipe-race*' ./scenes race-and-exit
ends 7 '*pipe-race*' ./scenes race-and-own-status
ends 0 '*kernels.cpp:15:*warning*right*is read before anything writes*ok: launch 1,*' \
  ./scenes blank-memory
[[ $(grep -c 'ok: launch' log) == 1 ]]
ends 1 '*of sum, which has 48*stopped: launch 1*' ./scenes short-buffer
ends 1 '*4 bytes past the end of sum*out-of-bounds*failed: launch 1*' ./scenes store-into-spare-room
ends 0 '' ./scenes unused-overrun
ends 0 '*to?5? gets bytes*uninitialized*past the end of from*' ./scenes stored-overrun
ends 0 '*is used*uninitialized*past the end of right*' ./scenes overrun-in-sum
ends 0 '*48 bytes past the end of from*reserves only 44*uninitialized*' ./scenes long-overrun
ends 0 '*4096 bytes past the end of from*uninitialized*' ./scenes longest-overrun
ends 1 '*of from, which has 5*out-of-bounds*stopped: launch 1*' ./scenes far-overrun
ends 1 '*out-of-bounds*right leads to memory that has been freed*' ./scenes freed-argument
ends 1 '*freed_memory*' ./scenes freed-in-table
ends 1 '*out-of-bounds*is an address of the host*' ./scenes host-argument
ends 1 '*12 bytes at offset 0*been freed*both pointers*aclrtFree*freed*4 bytes from the start*' \
  ./scenes bad-copies
ends 0 '*size is zero*GM has*only device 0*stream was never created*needs aclrtFreeHost*' \
  ./scenes refused-calls
ends 2 '*1 to 65535 blocks, not 0*' ./scenes no-blocks
ends 1 '*without <<<*' ./scenes no-launch

echo "PTOVM_OPTIONS"
PTOVM_OPTIONS='--allow pipe-race' ends 0 '' ./scenes race
PTOVM_OPTIONS='--no-check' ends 0 '' ./scenes race
PTOVM_OPTIONS='--sync auto' ends 0 '' ./scenes race
PTOVM_OPTIONS='--seed 3' ends 0 '' ./scenes lasting-memory
PTOVM_OPTIONS='--strict' ends 1 '*size is zero*' ./scenes refused-calls
PTOVM_OPTIONS='--max-steps 1000' ends 3 '*limit of 1000 steps*' ./scenes endless
PTOVM_OPTIONS="--timeline 'a b.svg'" ends 1 '*' ./scenes race
grep -q pipe-race 'a b.svg'
PTOVM_OPTIONS='--timeline first.svg --launch 1' ends 1 '*' ./scenes race
[[ $(<first.svg) == *'<svg'* && $(<first.svg) != *pipe-race* ]]
PTOVM_OPTIONS='--blocks 2' ends 2 '*PTOVM_OPTIONS: --blocks: it does not apply*' ./scenes calls
PTOVM_OPTIONS='--sead 2' ends 2 '*PTOVM_OPTIONS*--sead*' ./scenes calls

echo "when one of the two processes ends"
start_endless() {
  : >log
  PTOVM_OPTIONS='--max-steps 1e18' ./scenes endless >log 2>&1 &
  program=$!
  until [[ -s log ]]; do sleep 0.05; done
  read -r device _ <"/proc/$program/task/$program/children" || true
}
start_endless
kill "$device"
wait "$program" || [[ $? == 2 && $(<log) == *'ptovm, which runs the kernels, has gone'* ]]
start_endless
kill "$program"
wait "$program" || true
has_ended() { [[ $(cat "/proc/$device/stat" 2>/dev/null) != *') '[RSD]* ]]; }
for _ in {1..200}; do has_ended || sleep 0.05; done
has_ended

echo "shared libraries"
ends 0 '' "$ptovm" cc -shared -fPIC kernels.o -o one.so
cp one.so two.so
ends 0 '1.0 1.5 2.0' python3 "$here/load.py" ./one.so ./two.so

echo "a kernel in a header, for a5"
cat >header.h <<'END'
#include <stdio.h>
__global__ void tell() { printf("%d %d\n", __NPU_ARCH__, NUMBER); }
inline void launch() { tell<<<1>>>(); }
END
printf '#include <acl/acl.h>\n#include <stdio.h>\n#include "header.h"
int main() { launch(); puts(aclrtGetSocName()); }\n' >includes.cpp
ends 0 '' "$ptovm" cc includes.cpp --arch a5 -D NUMBER=4
ends 0 $'3510 4\nAscend950PR' ./a.out

echo "a card, and a mode that outlives a launch"
cat >modes.cpp <<'END'
#include <acl/acl.h>
#include <pto/pto-inst.hpp>
#include <stdio.h>
__global__ void leave() { set_atomic_f32(); }
__global__ void store(__gm__ float *out) {
  pto::Tile<pto::TileType::Vec, float, 1, 8> five;
  pto::GlobalTensor<float, pto::Shape<1, 1, 1, 1, 8>, pto::Stride<8, 8, 8, 8, 1>> to(out);
  TASSIGN(five, 0);
  TEXPANDS(five, 5.0f);
  pipe_barrier(PIPE_ALL);
  TSTORE(to, five);
}
int main() {
  float *out, first;
  aclrtMalloc(reinterpret_cast<void **>(&out), 32, ACL_MEM_MALLOC_HUGE_FIRST);
  store<<<1>>>(out);
  leave<<<1>>>();
  store<<<1>>>(out);
  aclrtMemcpy(&first, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%g on the %s\n", first, aclrtGetSocName());
}
END
ends 0 '' "$ptovm" cc modes.cpp --card 910B3
ends 1 '*modes.cpp:11:*an earlier launch left the atomic mode on*10 on the Ascend910B3*' ./a.out

echo "the UB that a launch asks for"
cat >gather.cpp <<'END'
#include <acl/acl.h>
#include <pto/pto-inst.hpp>
#include <stdlib.h>
__global__ void gather(__gm__ int *first) {
  using namespace pto;
  Tile<TileType::Vec, int, 1, 16392> indices, values;
  GlobalTensor<int, Shape<1, 1, 1, 1, 8>, Stride<8, 8, 8, 8, 1>> table(first);
  TASSIGN(indices, 0);
  TASSIGN(values, 65568);
  TEXPANDS(indices, 0);
  MGATHER<Coalesce::Elem>(values, table, indices);
}
int main(int count, char **arguments) {
  int *table = nullptr;
  aclrtMalloc((void **)&table, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(table, 32, 0, 32);
  if (count > 1)
    gather<<<1, atoi(arguments[1]), nullptr>>>(table);
  else
    gather<<<1, nullptr, nullptr>>>(table);
}
END
ends 0 '' "$ptovm" cc gather.cpp --cce-aicore-arch=dav-c310-vec
ends 0 '' ./a.out 131136
ends 1 '*take 131136 bytes of UB, but this launch gets 131072*' ./a.out

echo "a header that only kernels include"
echo '#define NUMBER 1' >device.h
printf '#ifdef __CCE_AICORE__\n#include "device.h"\n#endif\n__global__ void k() {}\n' >guarded.cpp
ends 0 '' "$ptovm" cc -c -MMD guarded.cpp
grep -q 'device\.h' guarded.d
echo "-c guarded.cpp -o 'by words.o'" >words
ends 0 '' "$ptovm" cc @words
[[ -s 'by words.o' ]]

echo "bad input"
echo old >kept
printf '#include <acl/acl.h>\nint main() { aclrtMallocPhysical(); }\n' >unknown.cpp
printf 'extern "C" int aclrtMapMem();\nint main() { aclrtMapMem(); }\n' >unlinked.cpp
printf '__global__ void k(int *x) {\n  *x = missing;\n}\n' >wrong.cpp
printf 'int f(int);\n__global__ void k(int *x) {\n  *x = f(1);\n}\n' >unlowered.cpp
ends 2 '*unknown.cpp:2:*aclrtMallocPhysical*' "$ptovm" cc unknown.cpp -o kept
ends 2 '*undefined*aclrtMapMem*' "$ptovm" cc unlinked.cpp -o kept
ends 2 '*wrong.cpp:2:*missing*' "$ptovm" cc wrong.cpp -o kept
ends 2 '*unlowered.cpp:3:*' "$ptovm" cc -c unlowered.cpp -o kept
ends 2 '*absent.cpp*' "$ptovm" cc absent.cpp -o kept
ends 2 '*no file to build*' "$ptovm" cc -o kept
ends 2 '*-I needs a value*' "$ptovm" cc wrong.cpp -o kept -I
ends 2 '*--cce-pto-auto-enable is not supported*' "$ptovm" cc wrong.cpp --cce-pto-auto-enable
ends 2 '*an input*' "$ptovm" cc kernels.o -o kernels.o
ends 2 '*device.h*name of a program*' "$ptovm" cc -c guarded.cpp -o device.h
ends 2 '*-MF*an input*' "$ptovm" cc -c guarded.cpp -MD -MF guarded.cpp
PTOVM_CLANG=/nowhere ends 2 '*clang-19*' "$ptovm" cc wrong.cpp -o kept
[[ $(<kept) == old && -z $(ls -A temporary) ]]

sample=$here/../../../shared/cpp/host/column_peaks_tile.cpp
if [[ -e $sample ]]; then
  echo "the shared sample"
  ends 0 '' "$ptovm" cc "$sample" -D FIXED=1
  ends 0 PASS ./a.out
  ends 0 '' "$ptovm" cc "$sample"
  ends 2 '*column_peaks_tile.cpp:35:*out-of-bounds*' ./a.out
fi
