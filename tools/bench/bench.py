#!/usr/bin/python3
"""Measures ptovm beside its baselines, in one run, and prints the ratios as a Markdown table.

Usage: tools/bench/bench.py [WORD...]    only the rows whose name holds one of the words
Needs build/bin/ptovm (or $PTOVM), and Debian's python3-numpy, libopenblas-dev, lua5.4 and clang-19.
"""

import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parent.parent / "programs" / "kernels"
PTOVM = os.environ.get("PTOVM", str(HERE.parent.parent / "build" / "bin" / "ptovm"))
REPEATS = 5
SECONDS_PER_ROW = 6
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PATH": os.environ["PATH"],
               "PYTHONPATH": str(Path(PTOVM).parent.parent / "python")}
# OpenBLAS does not recognise every virtual CPU, and would then leave AVX-512 unused.
if "avx512f" in Path("/proc/cpuinfo").read_text():
    ENVIRONMENT["OPENBLAS_CORETYPE"] = "SkylakeX"


@dataclass
class Command:
    words: list[str]
    stdin: str = ""
    times_itself: bool = False
    """It prints the seconds that count."""
    status: int = 0


@dataclass(order=True)
class Sample:
    seconds: float
    megabytes: float
    output: str


@dataclass
class Row:
    name: str
    against: str
    measured: Command
    baseline: Command
    same_result: bool = False


def sample(command: Command) -> Sample:
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(command.stdin)
        given.seek(0)
        start = time.perf_counter()
        process = os.posix_spawnp(command.words[0], command.words, ENVIRONMENT, file_actions=[
            (os.POSIX_SPAWN_DUP2, given.fileno(), 0), (os.POSIX_SPAWN_DUP2, printed.fileno(), 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        _, status, usage = os.wait4(process, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) != command.status:
            sys.exit(f"failed: {' '.join(command.words)}")
        printed.seek(0)
        output = printed.read()
        return Sample(last_number(output) if command.times_itself else seconds,
                      usage.ru_maxrss / 1024, output)


def last_number(text: str) -> float:
    return float(re.findall(r"-?\d[\d.]*(?:e[-+]?\d+)?", text)[-1])


def milliseconds(measured: Sample) -> str:
    return f"{measured.seconds * 1000:.{1 if measured.seconds > 0.01 else 2}f}"


def measure(row: Row) -> str:
    """Takes turns between the two sides, and keeps the best time of each."""
    pairs: list[tuple[Sample, Sample]] = []
    start = time.perf_counter()
    while not pairs or (time.perf_counter() - start < SECONDS_PER_ROW
                        and (len(pairs) < REPEATS or time.perf_counter() - start < 1)):
        pairs.append((sample(row.measured), sample(row.baseline)))
    ours = min(pair[0] for pair in pairs)
    theirs = min(pair[1] for pair in pairs)
    if row.same_result and not math.isclose(last_number(ours.output), last_number(theirs.output),
                                            rel_tol=1e-3):
        sys.exit(f"{row.name}: ptovm printed {ours.output!r}, the baseline {theirs.output!r}")
    return (f"| {row.name} | {row.against} | {milliseconds(ours)} "
            f"| {milliseconds(theirs)} | {ours.seconds / theirs.seconds:.2f} "
            f"| {ours.megabytes:.0f} / {theirs.megabytes:.0f} |")


def ptovm(program: Path, options: str = "", verb: str = "run", **defines: int) -> Command:
    words = [PTOVM, verb, str(program), *options.split()]
    if verb in ("run", "explore") and "-j" not in words:
        words += ["-j", "1"]
    return Command(words + [f"-D{name}={value}" for name, value in defines.items()])


def unchecked(command: Command) -> Command:
    return Command(command.words + ["--no-check"])


def profiled(command: Command) -> Command:
    return Command([PTOVM, "profile", *command.words[2:]])


def build_baselines(folder: Path) -> None:
    flags = ["-std=c++20", "-O3", "-march=native", "-ffast-math", str(HERE / "baseline.cpp")]
    (folder / "empty.cpp").write_text("int main() {}\n")
    for words in ([*flags, "-o", "plain"], [*flags, "-DWITH_BLAS", "-lopenblas", "-o", "blas"],
                  ["-O2", "empty.cpp", "-o", "empty"]):
        subprocess.run(["c++", *words], cwd=folder, check=True)


def write_inputs(folder: Path) -> None:
    """In a process of its own: a child's peak memory starts from that of its parent."""
    script = """
import numpy
random = numpy.random.default_rng(1)
for name in "xy":
    values = random.uniform(-1, 1, 1 << 24)
    values.astype("f4").tofile(name + ".f32")
    values.astype("f2").tofile(name + ".f16")
    for kind, matrix in (("f16", values.astype("f2")), ("i8", (values * 127).astype("i1"))):
        matrix[:1 << 22].tofile(f"{name}.square.{kind}")
        matrix[:1 << 22].astype("f4").tofile(f"{name}.square.{kind}.f32")
"""
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)


def kernels() -> Iterator[tuple[str, str, Command, str]]:
    """Each has a name, the name of its baseline, its run, and the command of its baseline."""
    count = 1 << 24
    for bits in (32, 16):
        x, y = f"x.f{bits}", f"y.f{bits}"
        run = ptovm(KERNELS / "vector_add.pto", f"--in x={x} --in y={y} --show z[{count - 1}]",
                    N=count, WIDTH=4096 * 32 // bits, HALF=int(bits == 16))
        yield f"Vector add, f{bits}", "C++", run, f"./plain add{bits} {x} {y}"
    run = ptovm(KERNELS / "softmax.pto", "--in x=x.f32 --show y[16383,1023]", ROWS=16384, COLS=1024)
    yield "Softmax", "C++", run, "./plain softmax x.f32"
    for kind, depth in (("f16", 64), ("i8", 128)):
        a, b = f"x.square.{kind}", f"y.square.{kind}"
        run = ptovm(KERNELS / "gemm.pto", f"--in a={a} --in b={b} --show c[2047,2047]", M=2048,
                    N=2048, K=2048, TILE_M=256, TILE_N=128, TILE_K=depth, INT8=int(kind == "i8"))
        yield f"GEMM, {kind}", "OpenBLAS", run, f"./blas sgemm {a}.f32 {b}.f32"


def kernel_rows() -> Iterator[Row]:
    for name, against, run, baseline in kernels():
        yield Row(name, against, unchecked(run), Command(baseline.split()), True)
        yield Row(f"{name}, checked", "unchecked", run, unchecked(run))
        yield Row(f"{name}, profiled and checked", "unchecked", profiled(run), unchecked(run))


def scaling_rows() -> Iterator[Row]:
    cases: dict[str, Callable[[int], Command]] = {
        "data": lambda n: ptovm(KERNELS / "vector_add.pto", N=n << 21, WIDTH=4096),
        "steps": lambda n: ptovm(HERE / "scalar_traffic.pto", ROUNDS=20 * n),
        # No card holds 120 mixed blocks at a barrier.
        "cores": lambda n: ptovm(HERE / "all_reduce.pto", "--allow device-differs", RANKS=8,
                                 BLOCKS=12 * n),
        "ranks": lambda n: ptovm(HERE / "all_reduce.pto", RANKS=6 * n, ROUNDS=5),
    }
    for what, command in cases.items():
        yield Row(f"Ten times the {what}, checked", "one time", command(10), command(1))
    yield Row("Ten times the steps, profiled and checked", "one time", profiled(cases["steps"](10)),
              profiled(cases["steps"](1)))


def thread_rows() -> Iterator[Row]:
    for name, _, run, _ in kernels():
        one, two = (Command(run.words + ["--blocks", "24"]) for _ in range(2))
        two.words[two.words.index("-j") + 1] = "2"
        yield Row(f"{name}, 24 blocks on two threads, checked", "one thread", two, one, True)


def growth_rows() -> Iterator[Row]:
    def written(name: str, text: str) -> Path:
        Path(name).write_text(text)
        return Path(name)

    def launches(count: int) -> Command:
        kernels = (f".kernel k{n}\nxor %peer, %rank, 1\ntnotify.add s[{n},0]@%peer, 1\n"
                   f"twait.ge s[{n},0], 1\n" for n in range(count))
        return ptovm(written(f"launches{count}.pto",
                             f".ranks 2\n.global s, i32[{count},16]\n" + "".join(kernels)))

    def flags(count: int) -> Command:
        steps = (f"tload %t[{n}], x[{n},0]\ntadd %t[{n}], %t[{n}], %t[{n}]\n"
                 f"tstore x[{n},0], %t[{n}]\n" for n in range(count // 2))
        head = f".global x, f32[{count // 2},8]\n.tile %t, vec, f32[1,8], count={count // 2}\n"
        return ptovm(written(f"flags{count}.pto", head + "".join(steps)), verb="fix")

    def blocks(count: int, adds: bool) -> Command:
        command = ptovm(HERE / "growth" / "one_place.pto", f"--blocks {count}", ADDS=int(adds))
        return replace(command, status=0 if adds else 1)

    senders = HERE / "growth" / "three_senders.pto"
    cases: dict[str, Callable[[int], Command]] = {
        "credits from three senders": lambda n: ptovm(senders, N=100 * n, CREDITS=1),
        "progress of three senders": lambda n: ptovm(senders, N=100 * n, CREDITS=0),
        "launches": lambda n: launches(1000 * n),
        "split-K blocks": lambda n: blocks(400 * n, True),
        "racing blocks": lambda n: blocks(400 * n, False),
        "3-D strided stores": lambda n: ptovm(HERE / "growth" / "strided_stores.pto", N=1000 * n),
        "flags for `fix`": lambda n: flags(50 * n),
        "typed REPL lines": lambda n: Command(
            [PTOVM, "repl"], "".join(f"mov %a, {line}\n" for line in range(100 * n))),
    }
    for what, command in cases.items():
        yield Row(f"Ten times the {what}", "one time", command(10), command(1))


def cxx_rows() -> Iterator[Row]:
    Path("iostream.cpp").write_text('#include <iostream>\nint main() { std::cout << "hello"; }\n')
    Path("gain.f32").write_bytes(bytes(1024))
    kernel = ptovm(HERE / "layer_norm.cpp", "--blocks 1 --in x=x.f32 --in gain=gain.f32")
    yield Row("C++ kernel, from edit to result", "Clang on `<iostream>`", kernel,
              Command(["clang++-19", "-c", "iostream.cpp"]))
    yield Row("Host program, built", "Clang on `<iostream>`, linked",
              ptovm(KERNELS.parent / "host" / "square.cpp", "-o square", "cc"),
              Command(["clang++-19", "iostream.cpp"]))

    count, width = 1 << 24, 4096
    subprocess.run(ptovm(KERNELS.parent / "cpp" / "queued_add.cpp", "-o add.ptob", "asm",
                         PIECE=width).words, check=True)
    data = f"--in x=x.f32 --in y=y.f32 --show z[{count - 1}]"
    queued = ptovm(Path("add.ptob"), f"{data} --blocks 2 --arg n={count}")
    assembly = ptovm(KERNELS / "vector_add.pto", data, N=count, WIDTH=width)
    yield Row("Ascend C vector add", "assembly", unchecked(queued), unchecked(assembly), True)
    yield Row("Ascend C vector add, checked", "assembly, checked", queued, assembly, True)


def python_rows() -> Iterator[Row]:
    def script(*words: str) -> Command:
        return Command([sys.executable, str(HERE / "from_python.py"), *words], times_itself=True)

    add = KERNELS.parent / "first" / "add.pto"
    yield Row("Python: a loaded, tiny kernel", "the command", script("tiny", str(add)), ptovm(add))
    yield Row("Python: the sum of a 256 MB input", "NumPy's", script("large", "ptovm"),
              script("large", "numpy"))


def other_rows() -> Iterator[Row]:
    yield Row("Scalar loop", "Lua 5.4",
              unchecked(ptovm(HERE / "scalar_loop.pto", "--show out")),
              Command(["lua5.4", str(HERE / "scalar_loop.lua")]), True)
    narrow, wide = (unchecked(ptovm(HERE / "narrow_loop.pto", BITS=bits)) for bits in (32, 64))
    yield Row("Scalar loop on i32", "on i64", narrow, wide)
    traffic = ptovm(HERE / "scalar_traffic.pto")
    yield Row("Scalar GM traffic, checked", "unchecked", traffic, unchecked(traffic))
    yield Row("Scalar GM traffic, profiled", "unchecked", unchecked(profiled(traffic)),
              unchecked(traffic))
    small = unchecked(ptovm(KERNELS / "vector_add.pto", N=1 << 22, WIDTH=64))
    yield Row("Vector add on tiles of 256 bytes, profiled", "unchecked", profiled(small), small)
    empty = Command(["./empty"])
    yield Row("Start to finish", "empty C++", unchecked(ptovm(HERE / "handoff.pto")), empty)
    yield Row("Explore a litmus test", "empty C++",
              ptovm(HERE / "litmus.pto", verb="explore"), empty)
    repl = ptovm(HERE / "scalar_traffic.pto", "--schedule eager", "repl").words
    yield Row("REPL: 3M steps and 20 back", "3M steps",
              Command(repl, "step 3000000\n" + "back\n" * 20), Command(repl, "step 3000000\n"))
    everything = ptovm(HERE / "all_reduce.pto")
    yield Row("All-reduce on 4,608 cores, checked", "unchecked", everything,
              unchecked(everything))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build_baselines(Path(folder))
        write_inputs(Path(folder))
        os.chdir(folder)
        print("| Work | Against | ms | Baseline ms | Ratio | Peak MB, both sides |")
        print("|---|---|---:|---:|---:|---:|")
        for row in (*kernel_rows(), *thread_rows(), *scaling_rows(), *growth_rows(), *cxx_rows(),
                    *python_rows(), *other_rows()):
            if len(sys.argv) == 1 or any(word.lower() in row.name.lower() for word in sys.argv[1:]):
                print(measure(row), flush=True)


if __name__ == "__main__":
    main()
