"""Trims random kernels whose loops, branches and addresses are steered by an input file.

`trim` sees one file, and cannot vary it. With every other file for which the kernel ran clean, the
result must run clean too, and give the same values.
usage: generated.py PTOVM [NAME [COUNT]]
"""

import random
import struct
import sys
import tempfile
from functools import partial
from pathlib import Path

from driver import clean, demand, ptovm, run_all, trim_in_place

KNOBS = 4
OTHER_FILES = 8
PIPES = ["mte2", "v", "mte3", "s"]
HEAD = f""".include <sync.pto>
.allow uninitialized
.global knobs, i32[{KNOBS}]
.global x, i32[8,32] = iota(0, 1)
.global y, i32[8,32]
.tile %t, vec, i32[1,32], count=3
    mov %slot, 0
""" + "".join(f"    ldgm %k{knob}, knobs[{knob}]\n" for knob in range(KNOBS))


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.labels = 0

    def knob(self) -> str:
        return f"%k{self.rng.randrange(KNOBS)}"

    def work(self, counters: list[str]) -> list[str]:
        pick = self.rng.choice
        tile, other = (f"%t[{pick(['0', '1', '2', '%slot'])}]" for _ in range(2))
        row = pick(["0", "5", self.knob(), *counters, *counters])
        return pick([[f"tload {tile}, {pick('xxy')}[{row}, 0]"], [f"tstore y[{row}, 0], {tile}"],
                     [f"tadds {tile}, {other}, 1"], [f"trowsum %sum, {tile}"],
                     [f"tsetval {tile}[0, 1], 3"], [f"tgetval %v, {tile}[0, 1]"],
                     [f"stgm y[{row}, 1], 9", f"dcci y[{row}, 1]", "dsb.ddr"],
                     [f"dcci y[{row}, 1]", f"ldgm %v, y[{row}, 1]", "dsb.ddr"],
                     ["add %slot, %slot, 1", "rem %slot, %slot, 3"]])

    def sync(self) -> list[str]:
        source, target = self.rng.sample(PIPES, 2)
        spare = [f"handover {source}, {target}, 1", "pipe_barrier v", "dsb", "dcci.entire"]
        return self.rng.sample(spare, self.rng.randrange(3)) + ["pipe_barrier all"] * (
            self.rng.random() < 0.9)

    def block(self, counters: list[str], depth: int) -> list[str]:
        lines = []
        for _ in range(self.rng.randint(2, 3)):
            self.labels += 1
            name = f"n{self.labels}"
            kind = self.rng.randrange(5) if depth < 2 else 4
            if kind == 0:
                lines += [f".for %{name}, 0, {self.knob()}",
                          *self.block([*counters, f"%{name}"], depth + 1), ".endfor"]
            elif kind == 1:
                tested = self.rng.choice([self.knob(), *counters])
                lines += [f"blt {tested}, 2, {name}", *self.block(counters, depth + 1), f"{name}:"]
            else:
                lines += self.work(counters) + self.sync()
        return lines

    def program(self) -> str:
        body = "".join(f"    {line}\n" for line in self.block([], 0) + self.block([], 0))
        return f"{HEAD}.tile %sum, vec, i32[8,1], valid=[1,1], layout=dn\n{body}"


def check(count: int) -> None:
    compared = 0
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.pto"), Path(folder, "after.pto")

        def given(knobs: list[int]) -> str:
            Path(folder, "knobs.bin").write_bytes(struct.pack(f"<{KNOBS}i", *knobs))
            return "--in knobs=knobs.bin"

        for seed in range(count):
            writer = Writer(seed)
            text = writer.program()
            before.write_text(text)
            after.write_text(text)
            options = given([writer.rng.randrange(3) for _ in range(KNOBS)])
            if ptovm("run", before, options)["exit"] != 0:
                continue
            diff = trim_in_place(after, options)["diff"]
            demand(clean("trim", after, options)["diff"] == "", f"seed {seed}: not done\n{diff}")
            for _ in range(OTHER_FILES):
                knobs = [writer.rng.randrange(6) for _ in range(KNOBS)]
                options = given(knobs) + " --show y"
                wanted = ptovm("run", before, options)
                if wanted["exit"] == 0:
                    got = ptovm("run", after, options)
                    compared += diff != ""
                    demand(got["exit"] == 0 and got["memory"] == wanted["memory"],
                           f"seed {seed}, knobs {knobs}: {got['findings'][:1]}\n{text}\n{diff}")
    print(f"{compared} runs of trimmed kernels compared")
    demand(compared >= 2 * count, "too few kernels run clean and get trimmed")


run_all([("kernels", partial(check, int(sys.argv[3]) if sys.argv[3:] else 30))])
