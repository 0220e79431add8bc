"""Strips kernels of their pipe synchronisation, and has `fix` put it back.

The result must be clean, also at sizes that `fix` has not seen, and about as fast as the original.
usage: stripped.py PTOVM [NAME...]
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parent.parent / "programs"
SYNCHRONISATION = re.compile(
    r"set_flag|wait_flag|pipe_barrier|handover|slots_|pto\.barrier|PtoSetWaitFlag")
SLOWEST = 1.1


class Case(NamedTuple):
    source: Path
    seen: str  # The options that `fix` gets.
    larger: str | None  # At which the result must keep its speed; None if it cannot.
    others: list[str]  # At which it must only stay clean.
    common: str = ""


def kernel(name: str, larger: str, *others: str) -> Case:
    return Case(PROGRAMS / "kernels" / f"{name}.pto", "", larger, list(others))


def in_rounds(name: str, common: str = "", *others: str) -> Case:
    counts = [f"--arg rounds={count}" for count in (0, 1, 2, 3)]
    return Case(HERE / name, "--arg rounds=6", "--arg rounds=41", counts + list(others),
                f"--allow input {common}")


def sides(m: int, n: int, k: int) -> str:
    return f"--arg size.m={m} --arg size.n={n} --arg size.k={k}"


CASES = [
    kernel("flash_attention", "-D KEYS=1024", "-D KEYS=64", "-D KEYS=128"),
    kernel("gemm", "-D M=256 -D N=256 -D K=576", "-D K=64", "-D K=128", "-D M=64 -D N=64"),
    kernel("gemm_dequant", "-D M=64 -D K=128", "-D P=16"),
    kernel("rms_norm", "-D ROWS=512", "-D ROWS=8", "-D ROWS=40"),
    kernel("softmax", "-D ROWS=1024", "-D ROWS=8", "-D ROWS=72"),
    kernel("top_k", "-D ROWS=32", "-D ROWS=1", "-D COLS=32", "-D COLS=128"),
    kernel("vector_add", "-D N=100000", "-D N=1", "-D N=1500", "-D SLOTS=1", "-D SLOTS=3"),
    Case(PROGRAMS / "kernels/vector_add.pto", "-D N=20000", "-D N=100000", ["-D N=1"],
         "-D SLOTS=8"),
    Case(PROGRAMS / "tutorial/buffering.pto", "", "", ["-D BUFFERS=1", "-D BUFFERS=3"]),
    Case(HERE / "prefetch.pto", "", "-D ROUNDS=41", ["-D ROUNDS=1", "-D ROUNDS=2"]),
    Case(HERE / "unrolled.pto", "", "-D K=4096", ["-D K=256", "-D K=512"]),
    Case(PROGRAMS / "cpp/axpy.cpp", "--arg n=3000", "--arg n=40000", ["--arg n=0", "--arg n=700"],
         "--arg alpha=2 --blocks 1 --allow input"),
    Case(PROGRAMS / "cpp/gemm.cpp", sides(32, 64, 128), sides(64, 96, 288),
         [sides(64, 64, 32), sides(64, 64, 96), sides(0, 32, 32)], "--blocks 1 --allow input"),
    in_rounds("unnamed_slot.cpp"),
    in_rounds("one_buffer.cpp", "", "--arg rounds=3 -D PLAIN"),
    Case(HERE / "hidden_return.cpp", "-D STOPS=0", None, ["-D STOPS=1"], "--allow input"),
    in_rounds("slots.ir.pto", "--sync manual"),
    in_rounds("gemm.ir.pto", "--sync manual"),
]


class Failure(Exception):
    pass


def call(ptovm: Path, command: str, program: Path, options: str, *more: str) -> str:
    done = subprocess.run([str(ptovm), command, str(program), *options.split(), *more],
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise Failure(f"{command} {options} fails on\n{program.read_text('utf-8')}{done.stderr}")
    return done.stdout


def check(ptovm: Path, case: Case, folder: Path) -> str:
    lines = case.source.read_text("utf-8").splitlines(keepends=True)
    kept = [line for line in lines if not SYNCHRONISATION.search(line)]
    fixed = folder / case.source.name
    fixed.write_text("".join(kept), "utf-8")
    report = call(ptovm, "fix", fixed, f"{case.common} {case.seen}", "--json", "-o", str(fixed))
    if json.loads(report)["inserted"] == 0:
        raise Failure("it is clean without its synchronisation")
    for options in (case.seen, *case.others):
        call(ptovm, "run", fixed, f"{case.common} {options}")
    if case.larger is None:
        return "clean"
    call(ptovm, "run", fixed, f"{case.common} {case.larger}")

    figures = []
    for options in (case.seen, case.larger):
        ours, original = (
            json.loads(call(ptovm, "profile", program, f"{case.common} {options}", "--json"))
            ["cycles"] for program in (fixed, case.source))
        if ours > SLOWEST * original:
            raise Failure(f"{ours} cycles against {original} with '{options}' for\n"
                          + fixed.read_text("utf-8"))
        figures.append(f"{ours} of {original} cycles")
    return ", and when larger ".join(figures)


def main() -> int:
    ptovm, names = Path(sys.argv[1]).resolve(), sys.argv[2:]
    unlisted = set((PROGRAMS / "kernels").iterdir()) - {case.source for case in CASES}
    failures = len(unlisted)
    for source in unlisted:
        print(f"{source.name}: it has no case")
    for case in CASES:
        if names and case.source.name not in names:
            continue
        with tempfile.TemporaryDirectory() as folder:
            try:
                print(f"{case.source.name}: {check(ptovm, case, Path(folder))}")
            except Failure as failure:
                print(f"{case.source.name}: {failure}")
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
