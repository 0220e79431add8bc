"""Ascend C's copies between GM, UB and L1, in the format of programs/cpp/cases.py."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

CASES: list[dict[str, Any]] = []

Tensors = dict[str, Any]

BLANK = 99
L1_BYTES = 4096


def case(file: str, inputs: Callable[[Any], Tensors],
         expected: Callable[[Tensors, bool], Tensors]) -> None:
    """Adds a case for each product. An output that is no input starts as BLANK."""
    def add(arch: str) -> None:
        def results(given: Tensors) -> Tensors:
            return expected(given, arch == "a5")

        def with_blanks(rng: Any) -> Tensors:
            given = inputs(rng)
            return {name: np.full_like(v, BLANK) for name, v in results(given).items()} | given

        CASES.append(dict(file=file, args=["--arch", arch, "-I", str(Path(__file__).parent)],
                          inputs=with_blanks, expected=results, rtol=0.0, atol=0.0))

    add("a2a3")
    add("a5")


def numbered(count: int, dtype: Any = np.int16) -> Any:
    return np.arange(1000, 1000 + count).astype(dtype)


def placed(size: int, pieces: list[tuple[int, Any]]) -> Any:
    """A blank array, with each piece at its offset."""
    result = np.full(size, BLANK, pieces[0][1].dtype)
    for offset, piece in pieces:
        result[offset:offset + piece.size] = piece.ravel()
    return result


def runs(x: Any, count: int, length: int, source_gap: int, gap: int,
         start: int = 0) -> list[tuple[int, Any]]:
    """All numbers count elements."""
    return [(start + i * (length + gap), x[i * (length + source_gap):][:length])
            for i in range(count)]


def padded_runs(x: Any, count: int, length: int, source_gap: int, gap: int, left: int, right: int,
                value: float) -> list[tuple[int, Any]]:
    """The value also completes the last block of each run."""
    right += -(left + length + right) % (32 // x.itemsize)
    return [(i * (left + length + right + gap), np.pad(run, (left, right), constant_values=value))
            for i, (_, run) in enumerate(runs(x, count, length, source_gap, 0))]


def window(x: Any, rows: int, cols: int, pitch: int) -> Any:
    return x[np.arange(rows)[:, None] * pitch + np.arange(cols)]


def nz(matrix: Any, column_blocks: int, row_blocks: int = 1,
       start: int = 0) -> list[tuple[int, Any]]:
    width = 32 // matrix.itemsize
    whole = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % width)))
    return [(start + (j * column_blocks + i * row_blocks) * width, block)
            for i, row in enumerate(whole) for j, block in enumerate(row.reshape(-1, width))]


def nd(x: Any, rows: int, cols: int, column_rows: int, pitch: int,
       start: int = 0) -> list[tuple[int, Any]]:
    """Columns of NZ in UB are 16 elements wide, whatever the type."""
    return [(start + i * pitch + j * 16, x[(j * column_rows + i) * 16:][:16])
            for i in range(rows) for j in range(cols // 16)]


ATOMICS = {"floatRows": "floats", "halfRows": "halves", "shortRows": "x", "byteRows": "bytes"}


def blocks_inputs(rng: Any) -> Tensors:
    given = {"x": numbered(256), "floats": rng.integers(-50, 50, 32).astype(np.float32),
             "halves": rng.integers(-50, 50, 32).astype(np.float16),
             "bytes": rng.integers(-50, 50, 32).astype(np.int8)}
    for rows, name in ATOMICS.items():
        near = given[name][:32] + rng.integers(-9, 10, (6, 32))
        given[rows] = near.astype(given[name].dtype)
    return given


def combined(old: Any, new: Any) -> Any:
    return np.stack([old[0] + new, np.maximum(old[1], new), np.minimum(old[2], new), new,
                     old[4] + new, new])


def blocks(t: Tensors, is_a5: bool) -> Tensors:
    x = t["x"]
    return {"counted": placed(256, [(0, x[3:51]), (64, x[16:48])]),
            "gapsIn": placed(256, runs(x, 3, 32, 16, 48)),
            "gapsWithin": placed(256, runs(x, 4, 16, 32, 16)),
            "gapsOut": placed(256, runs(x, 2, 48, 64, 32, start=1)),
            **{rows: combined(t[rows], t[name][:32]) for rows, name in ATOMICS.items()}}


def padding(t: Tensors, is_a5: bool) -> Tensors:
    x = t["x"]
    results = {
        "unpadded": window(x[1:], 3, 21, 24),
        "padded": placed(256, padded_runs(x, 3, 19, 2, 16, 2, 3, -7)),
        "paddedBytes": placed(256, padded_runs(x.view(np.int8), 2, 47, 1, 32, 5, 0, 3)),
        "paddedFloats": placed(64, padded_runs(x.view(np.float32), 2, 5, 0, 0, 0, 3, 1.5)),
        "paddedLongs": placed(32, padded_runs(x.view(np.int64), 2, 5, 1, 0, 1, 2, 0)),
        "preset": placed(256, padded_runs(x, 2, 12, 0, 0, 1, 3, 77)),
        "stored": placed(256, runs(x, 3, 19, 29, 3, start=1) + runs(x, 2, 5, 11, 1, start=128))}
    if not is_a5:
        return results
    loads = [(32 * i + 80 * j, x[20 * i + 50 * j:]) for i in range(2) for j in range(3)]
    stores = [(17 * i + 100 * j, x[16 * i + 64 * j:]) for i in range(3) for j in range(2)]
    return results | {
        "compactOut": placed(256, runs(x, 3, 10, 0, 2)),
        "compactIn": placed(256, runs(x, 3, 10, 2, 0) + [(30, np.full(2, -2))]),
        "repeated": placed(256, padded_runs(x, 3, 24, -24, 16, 0, 8, 0)),
        "loopsIn": placed(512, [(at, np.pad(v[:10], (0, 6), constant_values=-1)) for at, v in loads]
                          + [(256 + at, v[:16]) for at, v in loads]),
        "loopsOut": placed(512, [(at, v[:5]) for at, v in stores]
                           + [(256 + at, v[:16]) for at, v in stores] + [(496, x[:16])])}


def layouts(t: Tensors, is_a5: bool) -> Tensors:
    x, floats = t["x"], t["floats"]
    scattered = np.ix_([1, 3, 5], np.r_[5:21, 30:46])
    slice_out = np.full((6, 50), BLANK, np.float32)
    slice_out[scattered] = floats[:96].reshape(3, 32)
    cube_in = np.full((2, 2, 16), BLANK, np.float32)
    cube_in[:, :, 8:] = floats[:240].reshape(4, 5, 12)[1::2, ::3, 2:10]
    return {"sliceIn": floats[:300].reshape(6, 50)[scattered], "cubeIn": cube_in,
            "sliceOut": slice_out, "lineOut": placed(40, runs(floats[8:], 3, 8, 0, 5, start=3)),
            "asNz": placed(512, nz(window(x, 7, 48, 50), 9)),
            "asNd": placed(512, nd(x, 4, 48, 5, 112) + nd(x[256:], 4, 48, 5, 112, start=50)),
            "floatsAsNd": placed(200, nd(floats, 5, 32, 6, 40))}


def l1(t: Tensors, is_a5: bool) -> Tensors:
    x = t["x"]
    fractals = x.reshape(-1, 256)
    pieces = {
        "gaps": runs(x[1:], 3, 32, 16, 48),
        "asNz": nz(window(x, 5, 24, 50), 32, 2) + nz(window(x[300:], 5, 24, 50), 32, 2, start=192),
        "bytesAsNz": nz(window(x.view(np.int8), 20, 70, 75), 32),
        "wordsAsNz": nz(window(x.view(np.int32), 9, 19, 19), 16),
        "fractals": [(512 * i, fractals[1 + i]) for i in range(3)],
        "filled": runs(np.full(96, -5, np.int16), 3, 32, 0, 64, start=16),
        "filledFloats": runs(np.full(48, 2.5, np.float32), 2, 24, 0, 8)}
    if is_a5:
        pieces |= {
            "fromDn": (nz(window(x, 23, 5, 7).T, 32, 2)
                       + nz(window(x[200:], 23, 5, 7).T, 32, 2, start=192)),
            "grid": [(1024 * k, fractals.reshape(-1, 3, 256)[1 + k, 1:3]) for k in range(2)],
            "padded": padded_runs(x, 3, 19, 2, 16, 2, 3, -7),
            "fromUb": ([(0, x[:64])] + runs(x, 3, 32, 16, 48, start=256)
                       + nz(window(x, 16, 32, 32), 16, start=1024))}
    else:
        pieces |= {"backwards": [(0, fractals[[7, 5, 3]])], "gapsOut": runs(x, 2, 48, 64, 32)}
    return {name: placed(L1_BYTES // some[0][1].itemsize, some) for name, some in pieces.items()}


case("blocks.cpp", blocks_inputs, blocks)
case("padding.cpp", lambda rng: {"x": numbered(256)}, padding)
case("layouts.cpp", lambda rng: {"x": numbered(512), "floats": numbered(512, np.float32)}, layouts)
case("l1.cpp", lambda rng: {"x": numbered(9 * 256)}, l1)
