"""What `trim` does to files: their encodings, headers, and those that it must not write.

usage: files.py PTOVM [NAME]
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from driver import clean, demand, ptovm, run_all

BEFORE = """.tile %a, vec, f32[1,64]
    texpands %a, 1
again: pipe_barrier all ; why
    pipe_barrier v
    tadds %a, %a, 1
"""
AFTER = BEFORE.replace("pipe_barrier all ", "")


def keeps_the_encoding(folder: Path) -> None:
    program = folder / "k.pto"
    for encoding in ("utf-8-sig", "utf-16"):
        program.write_text(BEFORE, encoding, newline="\r\n")
        demand(clean("trim", program, "-o out.pto")["removed"] == 1, "the barrier stays")
        demand((folder / "out.pto").read_bytes() == AFTER.replace("\n", "\r\n").encode(encoding),
               f"other bytes in {encoding}")


def writes_only_with_an_output(folder: Path) -> None:
    program = folder / "k.pto"
    program.write_text(BEFORE)
    demand("-again: pipe_barrier all" in clean("trim", program)["diff"], "no diff")
    demand(program.read_text() == BEFORE and len(list(folder.iterdir())) == 1, "a file changed")


def refuses_a_faulty_program(folder: Path) -> None:
    program = folder / "k.pto"
    program.write_text(AFTER.replace("pipe_barrier v", "pipe_barrier mte2"))
    report = ptovm("trim", program, "-o out.pto")
    demand(report["exit"] == 1 and report["findings"][0]["code"] == "pipe-race", "not refused")
    demand(report["diff"] == "" and not (folder / "out.pto").exists(), "it has a result")


def refuses_bytecode(folder: Path) -> None:
    (folder / "k.pto").write_text(BEFORE)
    clean("asm", folder / "k.pto", "-o k.ptob")
    demand(ptovm("trim", folder / "k.ptob")["exit"] == 2, "not refused")


def spares_an_included_file(folder: Path) -> None:
    (folder / "part.inc").write_text(BEFORE)
    program = folder / "k.pto"
    program.write_text('.include "part.inc"\n')
    demand(clean("trim", program)["removed"] == 0, "it edits an included file")
    demand(ptovm("trim", program, "-o part.inc")["exit"] == 2, "-o may replace an included file")


def changes_a_header_only_in_place(folder: Path) -> None:
    header = folder / "fill.h"
    header.write_text("AICORE void fill(Row &a) {\n  pipe_barrier(PIPE_V);\n  TEXPANDS(a, 1);\n}\n")
    program = folder / "k.cpp"
    program.write_text("#include <pto/pto-inst.hpp>\nusing namespace pto;\n"
                       'using Row = Tile<TileType::Vec, float, 1, 64>;\n#include "fill.h"\n'
                       "__global__ AICORE void k() { Row a; TASSIGN(a, 0); fill(a); }\n")
    demand(ptovm("trim", program, "-o out.cpp")["exit"] == 2, "another -o is not refused")
    demand("barrier" in header.read_text() and not (folder / "out.cpp").exists(), "it wrote")
    clean("trim", program, "-o k.cpp")
    demand("barrier" not in header.read_text(), "the header is as it was")


def keeps_the_layout_of_cxx(folder: Path) -> None:
    def kernel(first: str, second: str, third: str, last: str) -> str:
        return ("#include <pto/pto-inst.hpp>\nusing namespace pto;\n"
                "__global__ AICORE void k(int n) {\n"
                "  Tile<TileType::Vec, float, 1, 64> a;\n  TASSIGN(a, 0);\n  TEXPANDS(a, 1);\n"
                f"  if (n > 1){first}\n  else{second}\n  TADDS(a, a, 1);\n"
                f"  if (n > 2) {third} else {third}\n  TADDS(a, a, 1);\nout: {last}\n}}\n")

    wide, narrow = "pipe_barrier(PIPE_ALL);", "pipe_barrier(PIPE_V);"
    program = folder / "k.cpp"
    program.write_text(kernel(f"\n    {wide}", f"\n    {wide}", wide, wide))
    clean("trim", program, "--arg n=2 -o k.cpp")
    block = f" {{\n    {narrow}\n  }}"
    demand(program.read_text() == kernel(block, block, f"{{ {narrow} }}", "{}"),
           program.read_text())


def in_new_folder(check: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder))


run_all((check.__name__, partial(in_new_folder, check))
        for check in (keeps_the_encoding, writes_only_with_an_output, refuses_a_faulty_program,
                      refuses_bytecode, spares_an_included_file, changes_a_header_only_in_place,
                      keeps_the_layout_of_cxx))
