"""Inputs and NumPy's results for the C++ kernels here, which tests/process/kernel_cases.py runs.

file      relative to this folder
args      words for `ptovm run`
inputs    Generator -> {"name" or "name@rank": array}
expected  inputs -> the same, for the outputs
codes     what a hazard reports, at the lines that end in "// <-"; with -D FIXED=1 it is right
"""

from collections.abc import Callable
from typing import Any

import numpy as np

CASES: list[dict[str, Any]] = []

Tensors = dict[str, Any]


def case(file: str, args: str, inputs: Callable[[Any], Tensors],
         expected: Callable[[Tensors], Tensors], rtol: float = 0.0, **more: Any) -> None:
    CASES.append(dict(file=file, args=args.split(), inputs=inputs, expected=expected, rtol=rtol,
                      atol=0.0, **more))


def quarters(rng: Any, shape: Any, dtype: Any = np.float32) -> Any:
    """Multiples of 1/4 up to 2. Sums of their products are exact in float32, in any order."""
    return (rng.integers(-8, 9, shape) / 4).astype(dtype)


def product(a: Any, b: Any) -> Any:
    return a.astype(np.float32) @ b.astype(np.float32)


def softmax(scores: Any) -> Any:
    powers = np.exp(scores.astype(np.float64))
    return (powers / powers.sum(axis=1, keepdims=True)).astype(np.float32)


case("../first/add.cpp", "",
     lambda rng: {"x": quarters(rng, (4, 64)), "y": quarters(rng, (4, 64))},
     lambda t: {"z": t["x"] + t["y"]})

for arch in ("a2a3", "a5"):
    case("axpy.cpp", f"--arch {arch} --blocks 2 --arg n=5001 --arg alpha=2.5",
         lambda rng: {"x": quarters(rng, 5001), "y": quarters(rng, 5001)},
         lambda t: {"z": np.float32(2.5) * t["x"] + t["y"]})

    case("gemm.cpp", f"--arch {arch} --blocks 4 --arg size.m=64 --arg size.n=96 --arg size.k=160",
         lambda rng: {"a": quarters(rng, (64, 160), np.float16),
                      "b": quarters(rng, (160, 96), np.float16)},
         lambda t: {"c": product(t["a"], t["b"])})

case("scores_softmax.cpp", "--blocks 2",
     lambda rng: {"q": quarters(rng, (64, 32), np.float16),
                  "k": quarters(rng, (32, 32), np.float16)},
     lambda t: {"y": softmax(product(t["q"], t["k"]))}, rtol=1e-5)

for arch in ("a2a3", "a5"):
    case("queued_add.cpp", f"--arch {arch} --blocks 2 --arg n=5001",
         lambda rng: {"x": quarters(rng, 5001), "y": quarters(rng, 5001)},
         lambda t: {"z": t["x"] + t["y"]})

case("all_reduce.cpp",
     "--ranks 3 --arg rank=%rank --arg ranks=%ranks --in inboxes=&inbox --in bells=&bell",
     lambda rng: {"bell": np.zeros(1, np.int32), **{f"x@{r}": quarters(rng, 64) for r in range(3)}},
     lambda t: {f"sum@{r}": t["x@0"] + t["x@1"] + t["x@2"] for r in range(3)})

case("hazards/refill_while_in_use.cpp", "",
     lambda rng: {"x": quarters(rng, 256)},
     lambda t: {"y": -t["x"]}, codes=["pipe-race"])

case("hazards/scalar_read_too_early.cpp", "",
     lambda rng: {"x": quarters(rng, 64) + 3},
     lambda t: {"y": t["x"] / t["x"][0]}, rtol=1e-6, codes=["pipe-race"])

case("hazards/signal_overtakes_data.cpp", "--blocks 2 --arg number=21",
     lambda rng: {"box": np.zeros(32, np.int32)},
     lambda t: {"doubled": np.array([42], np.int32)}, codes=["missing-dsb"])

case("hazards/event_never_awaited.cpp", "",
     lambda rng: {"x": quarters(rng, 64)},
     lambda t: {"y": t["x"] * t["x"]}, codes=["flag-misuse", "pipe-race"])
