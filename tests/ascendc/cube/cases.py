"""Ascend C on the cube core, in the format of programs/cpp/cases.py.

The factors are small integers, so every sum is exact in any order.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

CASES: list[dict[str, Any]] = []

Tensors = dict[str, Any]

BLANK = 99


def case(file: str, args: str, inputs: Callable[[Any], Tensors],
         expected: Callable[[Tensors], Tensors], **more: Any) -> None:
    """Each output starts as BLANK."""
    def with_blanks(rng: Any) -> Tensors:
        given = inputs(rng)
        return {name: np.full_like(v, BLANK) for name, v in expected(given).items()} | given

    CASES.append(dict(file=file, args=[*args.split(), "-I", str(Path(__file__).parent)],
                      inputs=with_blanks, expected=expected, rtol=0.0, atol=0.0, **more))


def small(rng: Any, shape: Any, dtype: Any) -> Any:
    return rng.integers(-7, 8, shape).astype(dtype)


def factors(rng: Any, m: int, n: int, k: int, dtype: Any) -> Tensors:
    return {"a": small(rng, (m, k), dtype), "bT": small(rng, (n, k), dtype)}


def product(a: Any, b_t: Any) -> Any:
    sums = a.astype(np.int32) @ b_t.astype(np.int32).T
    return sums if a.dtype.kind == "i" else sums.astype(np.float32)


def bfloat16_bits(values: Any) -> Any:
    bits = values.astype(np.float32).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)


def packed(values: Any) -> Any:
    """Two numbers of 4 bits in each byte."""
    flat = values.ravel().astype(np.int8)
    return flat[::2] & 15 | flat[1::2] << 4


def nz(matrix: Any, width: int = 16, rows: int = 0) -> Any:
    """Columns of this width, each with room for `rows`. The last may be narrower."""
    tall = np.pad(matrix, ((0, max(rows - len(matrix), 0)), (0, 0)), constant_values=BLANK)
    return np.concatenate([tall[:, j:j + width].ravel() for j in range(0, tall.shape[1], width)])


def words(scale: Any, offset: Any = 0, is_signed: bool = True) -> Any:
    """The fixpipe's parameter."""
    bits = np.asarray(scale, np.float32).view(np.uint32).astype(np.int64)
    return (bits | (np.asarray(offset) & 0x1FF) << 37 | is_signed << 46).astype(np.uint64)


def table(rng: Any, count: int) -> Any:
    return words(rng.uniform(0.05, 1.5, count), rng.integers(-20, 21, count))


def scaled(sums: Any, word: Any) -> Any:
    """Only the upper 19 bits of the scale count."""
    scale = (np.atleast_1d(word) & np.uint64(0xFFFFE000)).astype(np.uint32).view(np.float32)
    return sums.astype(np.float32) * scale


def to_halves(sums: Any, word: Any) -> Any:
    return scaled(sums, word).astype(np.float16)


def to_bytes(sums: Any, word: Any, dtype: Any = np.int8) -> Any:
    offset = ((word.astype(np.int64) >> 37) + 256) % 512 - 256
    shifted = np.clip(np.rint(scaled(sums, word)), -256, 255) + offset
    return np.clip(shifted, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


# How loads.cpp finds the left and the right factor of each trial: plain, transposed, in fractals,
# or not at all, since it fills the buffer with twos.
TRIALS = {"a2a3": {"halves": "PT TP TP TP FF 2T P2", "bytes": "TP PT", "floats": "TP TP",
                   "nibbles": "PP PT"},
          "a5": {"halves": "PP TP PP", "bytes": "TP PP", "floats": "TP PP PP"}}
TRIAL_TYPES = {"halves": np.float16, "bytes": np.int8, "floats": np.float32, "nibbles": np.int8}


def trials(arch: str) -> tuple[Tensors, Tensors]:
    rng = np.random.default_rng(2)
    inputs, results = {}, {}
    for name, forms in TRIALS[arch].items():
        k = 192 if name == "nibbles" else 96
        stored, products = [], []
        for left, right in ((form[0], form[1]) for form in forms.split()):
            a, b_t = factors(rng, 64, 128, k, TRIAL_TYPES[name]).values()
            zz = a.reshape(4, 16, -1, 16).swapaxes(1, 2)
            stored += [{"T": a.T, "F": zz}.get(left, a).ravel(),
                       {"T": b_t, "F": nz(b_t)}.get(right, b_t.T).ravel()]
            products.append(product(np.full_like(a, 2) if left == "2" else a,
                                    np.full_like(b_t, 2) if right == "2" else b_t))
        flat = np.concatenate(stored)
        inputs[name] = packed(flat) if name == "nibbles" else flat
        results["of" + name.title()] = np.stack(products)
    return inputs, results


M, N, K = 37, 41, 50


def mmad_inputs(rng: Any) -> Tensors:
    both = small(rng, (M + N, K), np.float16)
    return {"halves": both, "brains": bfloat16_bits(both), "floats": both.astype(np.float32),
            "bytes": both.astype(np.int8), "eighths": (both.view(np.uint16) >> 8).astype(np.uint8),
            "bias": small(rng, 64, np.float32), "halfBias": small(rng, 64, np.float16),
            "intBias": small(rng, 64, np.int32), "nibbles": packed(both)}


def mmad(t: Tensors, arch: str) -> Tensors:
    c = product(t["halves"][:M], t["halves"][M:])
    ints = c.astype(np.int32)
    biased = c + t["bias"][:N]
    return {"ofHalves": c, "ofBrains": c, "ofFloats": c, "ofBytes": ints, "twice": 2 * c,
            "thrice": 3 * c, "fourTimes": 4 * c, "biased": biased, "fromTable": biased,
            "halfBiased": c + t["halfBias"][:N], "intBiased": ints + t["intBias"][:N],
            "flagged": np.stack([2 * c, c, 2 * c]), "rows": np.stack([c[0], 2 * c[0], biased[0]]),
            **({"ofEighths": c, "boxedRow": c[0]} if arch == "a5"
               else {"aligned": c, "ofNibbles": ints})}


def fixpipe(t: Tensors) -> Tensors:
    c = product(t["a"], t["bT"])
    halves = c.astype(np.float16)
    batch = np.stack(np.hsplit(c, 2))
    return {"nd": np.pad(c[:23, :41], ((0, 1), (0, 9)), constant_values=BLANK),
            "rectified": np.maximum(halves[:, 16:48], 0), "brains": bfloat16_bits(c),
            "nz": nz(c, rows=26), "halfNz": nz(halves), "split": nz(c[:, :40], 8), "batch": batch,
            "copiedNd": np.maximum(halves, 0), "copiedNz": nz(c, rows=26),
            "copiedSplit": nz(c[:, :40], 8), "copiedBatch": batch, "added": c + BLANK,
            "again": product(halves[:, :32], t["bT"]),
            "copiedAgain": product(np.maximum(halves[:, :32], 0), t["bT"])}


WORD, UNSIGNED_WORD = words(0.7, -3), words(1.3, 10, is_signed=False)


def quantised_inputs(rng: Any) -> Tensors:
    given = factors(rng, 16, 304, 32, np.int8)
    return given | {"halfA": given["a"].astype(np.float16),
                    "halfBT": given["bT"].astype(np.float16), "scales": table(rng, 304)}


def quantised(t: Tensors) -> Tensors:
    c, scales = product(t["a"], t["bT"]), t["scales"]
    few = c[:, :48]
    by_word, by_table = to_bytes(few, WORD), to_bytes(c, scales)
    return {"toHalves": to_halves(c, WORD), "toBytes": by_word, "latched": by_word,
            "toUnsigned": to_bytes(np.maximum(few, 0), UNSIGNED_WORD, np.uint8),
            "bytesNz": nz(by_word, 32), "tableToHalves": to_halves(c, scales),
            "tableToBytes": by_table, "tableHalvesNz": nz(to_halves(c, scales)),
            "tableBytesNz": nz(by_table[:, :48], 32),
            "copiedScalar": to_halves(few, UNSIGNED_WORD),
            "copiedTable": to_halves(few, scales[100:148]),
            "copiedTableNz": nz(to_bytes(few, scales[100:148]), 32),
            "namedTable": to_halves(few, scales[16:64]),
            "again": product(by_table[:, :32], t["bT"]), "floatsToBytes": by_word,
            "floatsByTable": by_table[:, :48]}


def fixpipe_a5(t: Tensors) -> Tensors:
    c = product(t["a"], t["bT"])
    each = [c, c.T, nz(c), scaled(np.maximum(c, 0), t["scales"])]
    return {"columns": c.T.copy(), "halves": to_halves(c, WORD), "floats": scaled(c, WORD),
            "batch": np.pad(c.reshape(2, 16, 64), ((0, 0), (0, 16), (0, 0)), constant_values=BLANK),
            "brains": bfloat16_bits(scaled(c, t["scales"])),
            "each": np.stack([part.ravel() for part in each]), "byRows": c,
            "byColumns": np.stack(np.hsplit(c, 2))}


def add_cases(arch: str) -> None:
    trial_inputs, trial_results = trials(arch)
    case("loads.cpp", f"--arch {arch}", lambda rng: trial_inputs, lambda t: trial_results)
    case("mmad.cpp", f"--arch {arch} --arg size.m={M} --arg size.n={N} --arg size.k={K}",
         mmad_inputs, lambda t: mmad(t, arch))
    case("queued.cpp", f"--arch {arch} --arg m=75 --arg n=41 --arg k=150",
         lambda rng: factors(rng, 75, 41, 150, np.int8) | {"bias": small(rng, 48, np.int32),
                                                           "scales": table(rng, 48)},
         lambda t: {"c": to_halves(product(t["a"], t["bT"]) + t["bias"][:41], t["scales"][:41])})
    case("fixpipe.cpp", f"--arch {arch}", lambda rng: factors(rng, 24, 64, 32, np.float16), fixpipe)
    case("quantised.cpp", f"--arch {arch} --arg word={WORD} --arg unsignedWord={UNSIGNED_WORD}",
         quantised_inputs, quantised)


add_cases("a2a3")
add_cases("a5")

case("fixpipe_a5.cpp", f"--arch a5 --arg word={WORD}",
     lambda rng: factors(rng, 32, 64, 32, np.float16) | {"scales": table(rng, 64)}, fixpipe_a5)

for file, arch in (("table_not_awaited.cpp", "a5"), ("table_without_barrier.cpp", "a2a3")):
    case(file, f"--arch {arch}",
         lambda rng: factors(rng, 16, 32, 32, np.int8) | {"scales": table(rng, 32)},
         lambda t: {"c": to_halves(product(t["a"], t["bT"]), t["scales"])}, codes=["pipe-race"])
