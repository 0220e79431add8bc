"""What ptovm does with the files round a C++ kernel: headers, tensors of any type, and fix's edits.

usage: cxx_files.py PTOVM
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PTOVM = Path(sys.argv.pop(1)).resolve()

SCALE = """#include <pto/pto-inst.hpp>
#include <vector>
#include "factor.h"
struct Tiling { uint32_t count; int16_t offsets[2]; };
template <typename T>
__global__ AICORE void scale(__gm__ uint8_t *x, __gm__ void *y, Tiling t) {
  for (uint32_t i = 0; i < t.count; ++i)
    static_cast<__gm__ T *>(y)[i] = reinterpret_cast<__gm__ T *>(x)[i] * FACTOR + t.offsets[1];
}
__global__ AICORE void advance(__gm__ Tiling *t) { t->count += t->offsets[1] + get_block_idx(); }
__global__ AICORE void second(__gm__ int32_t *own, __gm__ uint64_t *all, __gm__ int32_t *got) {
  *got = *reinterpret_cast<__gm__ int32_t *>(all[1]);
}
int main() { return std::vector<int>(3).at(5); }
"""

HEADER = """#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, float, 1, 8>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 8>, Stride<8, 8, 8, 8, 1>>;
#define NEGATE_AND_STORE(row, to) do { TNEG(row, row); TSTORE(to, row); } while (0)
AICORE inline void square(Row &row, Span &from) {
\tTLOAD(row, from);
\tTMUL(row, row, row);
}"""

PROGRAM = """#include "parts/square.h"
__global__ AICORE void kernel(__gm__ float *x) {
    Row row;
    TASSIGN(row, 0);
    Span span(x);
    square(row, span);
    TSTORE(span, row);
}
"""


def handover(source: str, target: str, indentation: str) -> str:
    return "".join(f"{indentation}{half}_flag(PIPE_{source}, PIPE_{target}, EVENT_ID0);\n"
                   for half in ("set", "wait"))


MENDED_HEADER = HEADER.replace("\tTMUL", handover("MTE2", "V", "\t") + "\tTMUL")
MENDED_PROGRAM = PROGRAM.replace("    TSTORE", handover("V", "MTE3", "    ") + "    TSTORE")


class InScratchFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("parts").mkdir()

    def ptovm(self, command: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
        result = subprocess.run([str(PTOVM), *command.split()], capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result


class Parameters(InScratchFolder):
    RUN = "run scale.cpp -I parts -D TWO=2 "

    def setUp(self) -> None:
        super().setUp()
        Path("scale.cpp").write_text(SCALE)
        Path("parts/factor.h").write_text("#define FACTOR (TWO + 1)\n")

    def test_pointers_to_bytes_keep_the_type_and_shape_of_their_input(self) -> None:
        for name, dtype in (("float", "<f4"), ("int16_t", ">i2"), ("double", "<f8")):
            x = np.arange(6).reshape(2, 3).astype(dtype)
            np.save("x.npy", np.asfortranarray(x))
            np.save("y.npy", np.zeros((3, 2), dtype))
            self.ptovm(self.RUN + f"--entry scale<{name}> --arg t.count=6 --arg t.offsets[0]=0 "
                       "--arg t.offsets[1]=-4 --in x=x.npy --in y=y.npy --out y=out.npy --strict")
            got = np.load("out.npy")
            self.assertEqual(got.dtype, x.dtype.newbyteorder("<"))
            self.assertEqual(got.tolist(), (x * 3 - 4).reshape(3, 2).tolist())

    def test_a_pointer_to_a_struct_takes_a_structured_array(self) -> None:
        dtype = np.dtype([("count", "<u4"), ("inner", [("offsets", "<i2", (2,))])])
        np.save("t.npy", np.array([(7, ([1, 20],))], dtype))
        run = self.ptovm(self.RUN + "--entry advance --in t=t.npy --out t=out.npy --json")
        got = np.load("out.npy")
        self.assertEqual((got.dtype, got["count"].tolist()), (dtype, [27]))
        self.assertIn("blocks", [each["kind"] for each in json.loads(run.stdout)["assumed"]])

    def test_a_table_holds_the_address_on_each_rank(self) -> None:
        for rank in range(2):
            np.save(f"own{rank}.npy", np.array([10 + rank], np.int32))
        run = self.ptovm(self.RUN + "--entry second --ranks 2 --in own@0=own0.npy "
                         "--in own@1=own1.npy --in all=&own --show got[0]@0")
        self.assertEqual(run.stdout, "got[0]@0 = 11\n")

    def test_a_template_needs_its_arguments(self) -> None:
        for entry in ("scale", "scale<float,int>"):
            self.assertIn("--entry 'scale<float, 64>'",
                          self.ptovm(self.RUN + "--entry " + entry, 2).stderr)


class Fixing(InScratchFolder):
    FIX = "fix k.cpp --in x=x.npy "

    def save(self, program: str = PROGRAM, ending: str = "\n", encoding: str = "utf-8") -> None:
        Path("k.cpp").write_text(program, encoding, newline=ending)
        Path("parts/square.h").write_text(HEADER, encoding, newline=ending)
        np.save("x.npy", np.arange(8, dtype=np.float32))

    def assert_mended(self, ending: str = "\n", encoding: str = "utf-8") -> None:
        for path, text in (("k.cpp", MENDED_PROGRAM), ("parts/square.h", MENDED_HEADER)):
            self.assertEqual(Path(path).read_bytes(), text.replace("\n", ending).encode(encoding))
        self.ptovm("run k.cpp --in x=x.npy --out x=out.npy --strict")
        self.assertEqual(np.load("out.npy").tolist(), [n * n for n in range(8)])

    def test_in_place_each_file_stays_as_it_was_saved(self) -> None:
        for ending, encoding in (("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16")):
            self.save(PROGRAM, ending, encoding)
            self.ptovm(self.FIX + "-o k.cpp")
            self.assert_mended(ending, encoding)

    @unittest.skipUnless(shutil.which("patch"), "there is no patch")
    def test_patch_applies_the_diff_of_both_files(self) -> None:
        self.save()
        subprocess.run(["patch", "-s", "-p0"], input=self.ptovm(self.FIX).stdout, text=True,
                       check=True)
        self.assert_mended()

    def test_another_output_cannot_hold_a_header(self) -> None:
        self.save()
        self.assertIn("parts/square.h", self.ptovm(self.FIX + "-o other.cpp", 2).stderr)
        self.assertFalse(Path("other.cpp").exists())
        self.assertEqual(Path("parts/square.h").read_text(), HEADER)

    def test_a_macro_is_refused_and_nothing_is_written(self) -> None:
        program = PROGRAM.replace("TSTORE(span, row)", "NEGATE_AND_STORE(row, span)")
        self.save(program)
        self.assertIn("TSTORE inside NEGATE_AND_STORE at line",
                      report := self.ptovm(self.FIX + "-o k.cpp", 1).stderr)
        self.assertIn("fix does not edit macros", report)
        self.assertEqual(Path("k.cpp").read_text(), program)
        self.assertEqual(Path("parts/square.h").read_text(), HEADER)

    def test_json_has_the_calls_that_lead_to_a_site(self) -> None:
        self.save()
        finding = json.loads(self.ptovm("run k.cpp --in x=x.npy --json", 1).stdout)["findings"][0]
        site = finding["sites"][0]
        self.assertEqual((site["file"], site["line"], site["column"]), ("parts/square.h", 8, 2))
        self.assertEqual([(call["file"], call["line"]) for call in site["from"]], [("k.cpp", 6)])
        self.assertEqual(site["label"], "reads row (UB bytes 0:32)")
        self.assertIn("`wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);` before the TMUL at "
                      "parts/square.h:8", finding["help"])


if __name__ == "__main__":
    unittest.main()
