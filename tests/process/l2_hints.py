"""The L2 hint of each language reaches the machine as `l2=bypass`. usage: l2_hints.py PTOVM"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

TILES = """#include <pto/pto-inst.hpp>
using namespace pto;
__global__ AICORE void copy(__gm__ float *x) {
  Tile<TileType::Vec, float, 1, 64> tile;
  GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>> all(x);
  TASSIGN(tile, 0);
  %s
}
"""
ASCEND_C = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void copy(__gm__ float *x) {
  LocalTensor<float> local(TPosition::VECIN, 0, 64);
  GlobalTensor<float> all;
  all.SetGlobalBuffer(x);
  %s
  DataCopy(local, all[64], 64);
  DataCopyPad(all.ReinterpretCast<float>(), local, DataCopyExtParams(1, 256, 0, 0, 0));
}
"""
IR = (ROOT / "programs/pto/row_softmax.pto").read_text().replace(
    'outs(%values : !block) loc("softmax.py":7:9)',
    "outs(%values : !block) {cache_policy = #pto.load_cache_policy<WORD>}")
STORE = "TSTORE<TStoreL2Hint::NotAllocClean, AtomicType::AtomicAdd>(all, tile);"
OFF = "(CacheMode::CACHE_MODE_DISABLE);"

# A file's suffix, its text, the profile, and the instructions that must bypass L2.
CASES = [
    ("cpp", TILES % "TLOAD<TLoadL2Hint::NotAllocKeep>(tile, all);", "a2a3", ["tload"]),
    ("cpp", TILES % "TLOAD<TLoadL2Hint::NormalLastVictim>(tile, all);", "a2a3", []),
    ("cpp", TILES % STORE, "a5", ["tstore"]),
    ("cpp", TILES % STORE, "a2a3", []),
    ("cpp", ASCEND_C % f"all.SetL2CacheHint{OFF}", "a2a3", ["load_bursts", "store_bursts"]),
    ("cpp", ASCEND_C % f"all.SetL2CacheHint<CacheRwMode::READ>{OFF}", "a2a3", ["load_bursts"]),
    ("cpp", ASCEND_C % "all.SetL2CacheHint(CacheMode::CACHE_MODE_NORMAL);", "a2a3", []),
    ("pto", IR.replace("WORD", "l2_bypass"), "a2a3", ["tload"]),
    ("pto", IR.replace("WORD", "default"), "a2a3", []),
]


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for suffix, text, arch, expected in CASES:
            path = Path(folder, f"kernel.{suffix}")
            path.write_text(text)
            assembly = subprocess.check_output(
                [sys.argv[1], "disasm", "--no-locations", "--arch", arch, str(path)], text=True)
            found = re.findall(r"^\s*(\w+).*l2=bypass", assembly, re.M)
            if found != expected:
                failures += 1
                print(f"{text}\non {arch}: {found} bypass L2, and not {expected}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
