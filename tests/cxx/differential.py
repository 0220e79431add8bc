"""Generated scalar C++ must print the same on ptovm as on the host.

differential.py PTOVM [SEEDS [FIRST [FAMILY...]]]
"""
import itertools
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

from scalar_programs import FAMILIES, program_of

HERE = str(pathlib.Path(__file__).resolve().parent)
CASES = 5
# Each operation rounds to its own type, and integers wrap, as in a kernel.
NATIVE = ["--driver-mode=g++", "-std=gnu++17", "-O0", "-w", "-fwrapv", "-fsigned-char",
          "-ffp-contract=off", "-Xclang", "-ffloat16-excess-precision=none",
          "-Xclang", "-fbfloat16-excess-precision=none", "-I", HERE]


def lines_from(*words):
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} ended with status {done.returncode}:\n{done.stderr[:3000]}")
    return done.stdout.splitlines()


def compare(ptovm, folder, family, seed):
    """Returns the number of values. A program that fails is left in `folder`."""
    source, native = f"{folder}/{family}-{seed}.cpp", f"{folder}/native"
    pathlib.Path(source).write_text(program_of(family, seed, CASES))
    lines_from(os.environ.get("PTOVM_CLANG") or "clang++-19", *NATIVE, source, "-o", native)
    expected = lines_from(native, str(seed))
    actual = lines_from(ptovm, "run", source, "-I", HERE, "--arg", f"seed={seed}")
    for wanted, got in itertools.zip_longest(expected, actual):
        if wanted != got:
            sys.exit(f"{source}: the host prints '{wanted}', and ptovm '{got}'")
    assert len(expected) > 10 * CASES
    return len(expected)


def main(ptovm, seeds="2", first="1", *families):
    folder = tempfile.mkdtemp(prefix="ptovm-differential-")
    counts = [compare(ptovm, folder, family, seed)
              for seed in range(int(first), int(first) + int(seeds))
              for family in families or FAMILIES]
    shutil.rmtree(folder)
    print(f"{len(counts)} programs agree on {sum(counts)} values")


main(*sys.argv[1:])
