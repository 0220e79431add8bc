"""Adds barriers at random to the right programs of programs/, and has `trim` take them out again.

The result must have no more synchronisation than the trimmed original, and give the original's
values with no error at other sizes.
usage: added_barriers.py PTOVM [NAME [SEEDS]]
"""

import random
import re
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from driver import clean, demand, run_all, trim_in_place

PROGRAMS = Path(__file__).resolve().parents[2] / "programs"
BARRIERS_PER_TRY = 4
ZEROS = "--allow input --allow uninitialized"
RANK = f"{ZEROS} --arg rank=%rank --arg ranks=%ranks"
PEERS = f"{RANK} --in inboxes=&inbox --in bells=&bell"


@dataclass
class Program:
    path: str
    options: str
    other_sizes: list[str]
    result: str
    # A barrier beside these lines mends the program for another -D, so it is not needless.
    avoided: str = "$^"


ALL = [
    Program("first/add.pto", "", ["--blocks 1"], "z"),
    Program("kernels/vector_add.pto", "-D N=1000", ["-D N=9001", "-D SLOTS=3", "--blocks 5"], "z"),
    Program("kernels/softmax.pto", "-D ROWS=16", ["-D ROWS=104", "--blocks 1"], "y"),
    Program("kernels/rms_norm.pto", "", ["-D ROWS=104", "--blocks 1"], "y"),
    Program("kernels/gemm.pto", "-D K=64", ["-D K=320", "-D TILE_M=16", "--blocks 1"], "c"),
    Program("kernels/gemm_dequant.pto", "", ["--arch a5"], ""),
    Program("kernels/top_k.pto", "-D ROWS=1", ["-D ROWS=5", "-D COLS=2048"], "columns"),
    Program("kernels/flash_attention.pto", "-D KEYS=64", ["-D KEYS=448", "-D BLOCKS=3"], "out"),
    Program("comm/ring_all_reduce.pto", "-D RANKS=2", ["-D RANKS=5", "-D PIECE=128"], "data"),
    Program("comm/gemm_all_reduce.pto", "", ["-D RANKS=3"], ""),
    Program("comm/moe.pto", "-D RANKS=2", ["-D RANKS=3 -D TOKENS=30"], "out"),
    Program("tutorial/buffering.pto", "", ["--seed 1"], ""),
    Program("pto/explicit_flags.pto", ZEROS, [f"{ZEROS} --schedule lazy"], "y[0:64]"),
    Program("first/add.cpp", ZEROS, [f"{ZEROS} --schedule lazy"], "z[0:256]",
            avoided=r"TSTORE|PIPE_MTE3"),
    Program("cpp/axpy.cpp", f"{ZEROS} --arg n=100 --arg alpha=2",
            [f"{ZEROS} --arg n=9001 --arg alpha=2 --blocks 2"], "z[0:9001]"),
    Program("cpp/gemm.cpp", f"{ZEROS} --arg size.m=32 --arg size.n=32 --arg size.k=32",
            [f"{ZEROS} --arg size.m=64 --arg size.n=96 --arg size.k=160 --blocks 2"], "c[0:64]"),
    Program("cpp/queued_add.cpp", f"{ZEROS} --arg n=100", [f"{ZEROS} --arg n=9001"], "z[0:9001]"),
    Program("cpp/scores_softmax.cpp", ZEROS, [f"{ZEROS} --blocks 3"], "y[0:3072]"),
    Program("cpp/all_reduce.cpp", f"{PEERS} --ranks 2", [f"{PEERS} --ranks 5"], "sum[0:64]"),
]

SYNC = re.compile(r"^[^;/\n]*(barrier|Barrier|_flag|Flag|handover|slots_|release)", re.MULTILINE)


def places_and_barriers(path: str, text: str) -> tuple[str, list[str]]:
    """The lines that a barrier may go before, and how to spell some."""
    if path.endswith(".cpp"):
        return (r"\s+(T[A-Z_]+\(|\w+_flag\(|Pto|comm::T|Add\(|DataCopy|\wQueue\.|add\.)",
                ["pipe_barrier(PIPE_ALL);"] * 2 + ["pipe_barrier(PIPE_MTE2);"])
    if "func.func" in text:
        return (r"\s+(pto\.(t|set|wait|comm)|return)",
                ["pto.barrier <PIPE_ALL>"] * 2 + ["pto.barrier <PIPE_MTE2>"])
    return (r"\s+(t\w+|slots_\w+|handover|\w+_flag|release\w+) ",
            ["pipe_barrier all"] * 2 + ["pipe_barrier mte2"])


def with_barriers(program: Program, text: str, rng: random.Random) -> str:
    lines = text.splitlines()
    pattern, barriers = places_and_barriers(program.path, text)
    places = [number for number, line in enumerate(lines)
              if re.match(pattern, line) and not re.search(program.avoided, line)
              and not re.match(r"\s*(if|else|for)\b.*[^{]$|\s*else$", lines[number - 1])]
    for place in sorted(rng.choices(places, k=BARRIERS_PER_TRY), reverse=True):
        lines.insert(place, "    " + rng.choice(barriers))
    return "\n".join(lines) + "\n"


def check(program: Program, seeds: int) -> None:
    source = PROGRAMS / program.path
    text = source.read_text("utf-8")
    show = f"--show {program.result}" if program.result else ""
    wanted = [clean("run", source, f"{size} {show}")["memory"] for size in program.other_sizes]
    plain = clean("trim", source, program.options)
    most = len(SYNC.findall(text)) - plain["removed"] + plain["inserted"]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, source.name)
        for seed in range(seeds):
            rng = random.Random(f"{program.path} {seed}")
            copy.write_text(with_barriers(program, text, rng), "utf-8")
            report = trim_in_place(copy, program.options)
            story = f"seed {seed}: {report['kept']}\n{report['diff']}"
            demand(report["removed"] - report["narrowed"] >= BARRIERS_PER_TRY, f"few go; {story}")
            demand(len(SYNC.findall(copy.read_text("utf-8"))) <= most, f"some stay; {story}")
            for size, values in zip(program.other_sizes, wanted):
                got = clean("run", copy, f"{size} {show}")["memory"]
                demand(got == values, f"other values with {size}; {story}")


run_all((program.path, partial(check, program, int(sys.argv[3]) if sys.argv[3:] else 1))
        for program in ALL)
