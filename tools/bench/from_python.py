"""The rows of bench.py that are timed inside Python. Prints the seconds that one call takes."""

import statistics
import sys
import timeit

import numpy as np

import ptovm

SUM = """
.global x, f32[8192,8192]
.global sums, f32[1,8192]
.tile %row, vec, f32[1,8192]
.tile %sums, vec, f32[1,8192]
    texpands %sums, 0
.for %at, 0, 8192
    tload %row, x[%at, 0]
    pipe_barrier all
    tadd %sums, %sums, %row
    pipe_barrier all
.endfor
    tstore sums, %sums
"""


def time_tiny(path: str) -> float:
    kernel = ptovm.load(path)
    x = np.ones((4, 64), np.float32)
    return statistics.median(
        timeit.repeat(lambda: kernel.run({"x": x, "y": x})["z"], number=1, repeat=1000))


def time_large(who: str) -> float:
    """A copy of the input would show in the peak memory of the process."""
    x = np.ones((8192, 8192), np.float32)
    kernel = ptovm.loads(SUM)
    start = timeit.default_timer()
    sums = kernel.run({"x": x})["sums"] if who == "ptovm" else x.sum(axis=0)
    seconds = timeit.default_timer() - start
    assert (sums == 8192).all()
    return seconds


if __name__ == "__main__":
    print({"tiny": time_tiny, "large": time_large}[sys.argv[1]](sys.argv[2]))
