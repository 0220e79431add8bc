"""NumPy's results for the vector calls of Ascend C, in the format of programs/cpp/cases.py.

Each function fills the rows of the kernel of its name, in the order of the kernel's calls.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parent
sys.path.insert(0, str(FOLDER))

from sheet import (DST, SRC0, SRC1, Array, Sheet, all_lanes, first_lanes, places,  # noqa: E402
                   size, some_lanes)

F16, F32 = np.float16, np.float32
SCALAR = 0.75
COMPARISONS: tuple[Any, ...] = (np.less, np.greater, np.equal, np.less_equal, np.greater_equal,
                                np.not_equal)


def relu(values: Array) -> Array:
    return np.where(values > 0, values, 0).astype(values.dtype)


def half_away(values: Array) -> Array:
    return np.trunc(values + np.copysign(0.5, values))


def to_odd(values: Array) -> Array:
    low = np.floor(values)
    return np.where((low == values) | (low % 2 == 1), low, low + 1)


DIRECTED: tuple[Any, ...] = (np.rint, np.floor, np.ceil, half_away, np.trunc)


def to_digits(values: Array, digits: int, rounding: Any) -> Array:
    """Rounds to a float with so many binary digits, within its normal range."""
    fraction, exponent = np.frexp(values.astype(np.float64))
    return np.ldexp(rounding(np.ldexp(fraction, digits)), exponent - digits)


def to_integer(values: Array, dtype: Any, rounding: Any = np.rint) -> Array:
    limits = np.iinfo(dtype)
    return np.clip(rounding(values.astype(np.float64)), limits.min, limits.max).astype(dtype)


def bfloat_bits(values: Array) -> Array:
    return (values.astype(F32).view(np.uint32) >> 16).astype(np.uint16)


def ties_and_others(s: Sheet, count: int) -> Array:
    """Ties for integers, for half and for bfloat16, among numbers of all kinds."""
    kinds = [s.rng.integers(-40, 40, count) + 0.5, s.rng.integers(-4096, 4096, count) * 2 + 1,
             s.rng.integers(-512, 512, count) * 2 + 1, s.rng.uniform(-200, 200, count),
             s.rng.uniform(-60000, 60000, count)]
    return np.choose(np.arange(count) % len(kinds), kinds)


def arithmetic(s: Sheet, t: Any) -> None:
    a, b = s.source(t), s.source(t)
    formula: Any
    for formula in (np.add, np.subtract, np.multiply, np.divide, np.maximum, np.minimum,
                    lambda a, b: relu(a + b), lambda a, b: relu(a - b)):
        s.each_form(t, formula, a, b)
    for formula in (lambda a, b, d: a * d + b, *[lambda a, b, d: relu(a * d + b)] * 2,
                    lambda a, b, d: a * b + d):
        s.each_form(t, formula, a, b, accumulates=True)
    for formula in (np.abs, relu, lambda a: a + SCALAR, lambda a: a * SCALAR,
                    lambda a: np.maximum(a, SCALAR), lambda a: np.minimum(a, SCALAR),
                    lambda a: np.where(a < 0, a * SCALAR, a)):
        s.each_form(t, formula, a)
    s.each_form(t, lambda a, d: a * SCALAR + d, a, accumulates=True)
    s.each_form(t, lambda: SCALAR)
    s.each_form_by_lane(t, lambda lane, *_: SCALAR + lane)
    for whole in (a + b, a - b, a * b, a / b):
        s.put(whole[:len(a) // 2])


def functions(s: Sheet, t: Any) -> None:
    a, b = s.source(t, s.rng.uniform(0.1, 5, 512)), s.source(t)
    formula: Any
    for formula in (np.exp, np.log, np.sqrt, lambda a: a ** -0.5, np.reciprocal):
        s.each_form(t, lambda a: formula(a.astype(np.float64)), a)
    for _ in range(2 * s.is_a5):
        s.put(np.exp(a - b)[:150])


def integers(s: Sheet) -> None:
    a, b, c, d = (s.source(t) for t in (np.int16, np.int16, np.int32, np.int32))
    formula: Any
    for formula in (np.bitwise_and, np.bitwise_or, np.add, np.minimum):
        s.each_form(np.int16, formula, a, b)
    for formula in (np.subtract, np.multiply, np.maximum):
        s.each_form(np.int32, formula, c, d)
    for formula, source in ((np.invert, a), (relu, c), (lambda c: c - 7, c), (lambda a: a * 3, a),
                            (lambda c: c << 5, c.view(np.uint32)),
                            (lambda c: c >> 5, c.view(np.uint32)), (lambda a: a >> 3, a)):
        s.each_form(source.dtype, formula, source)
    s.each_form_by_lane(np.int32, lambda lane, *_: lane - 9)
    for whole in (a & b, a | b, c & d, c | d):
        s.put(whole[:len(whole) // 2])
    s.put((c & d)[:100 if s.is_a5 else 50])
    if not s.is_a5:
        s.put((c[:128].astype(np.int64) + 8) >> 4, np.int32)


def masks(s: Sheet) -> None:
    a, b, wide = s.source(F16), s.source(F16), s.source(F32)
    first = first_lanes(F16)
    s.masked(F16, some_lanes(F16), np.add, a, b)
    s.masked(F16, some_lanes(F16), np.abs, a)
    s.masked(F16, first, lambda a: a * SCALAR, a)
    s.masked(F16, first, lambda: SCALAR)
    s.masked(F16, first, np.copy, a)
    s.put(a[places(F16, first, SRC0)].sum(axis=1))
    s.masked(F16, first_lanes(F32), np.copy, wide)
    s.put((a + b)[:256])

    to, from_a, from_b = (places(F16, all_lanes(F16), strides).ravel()[:150]
                          for strides in (DST, SRC0, SRC1))
    s.next(F16)[to] = a[from_a] + b[from_b]
    s.put(a[:150] + SCALAR)
    s.put(np.maximum.reduceat(a[:150], np.arange(0, 150, 16)))
    s.next(F16)[places(F16, np.arange(150), (1, 12))] = a[places(F16, np.arange(150), (1, 11))]
    s.put(a[:150].sum())
    s.masked(F16, first, np.add, a, b)

    if not s.is_a5:
        s.put_bits((a < b)[:128])
        s.put_bits(a[:128] < SCALAR)
        s.masked(F16, first, np.abs, a)
        s.put(a[:8].repeat(16))
        for count in (128, 150, 128):
            s.put(abs(a[:count]))


def cast(s: Sheet) -> None:
    f32 = s.source(F32, ties_and_others(s, 512))
    f16 = s.source(F16, ties_and_others(s, 1024) / s.rng.choice([1, 1, 16], 1024))
    bf16 = (s.source(np.uint16, bfloat_bits(f32))[:100].astype(np.uint32) << 16).view(F32)
    i64 = s.source(np.int64, s.rng.integers(-2**40, 2**40, 100) >> np.arange(100) % 24)[:100]
    millions = s.rng.integers(-65 * 10**6, 65 * 10**6, 100)
    i32 = s.source(np.int32, millions >> np.arange(100) % 2 * 12)[:100]
    i16, i8 = s.source(np.int16)[:100], s.source(np.int8)[:100]

    t: Any
    for rounding in DIRECTED:
        s.put(to_digits(f32[:100], 11, rounding), F16)
        s.put(bfloat_bits(to_digits(f32[:100], 8, rounding)))
        s.put(rounding(f32[:100].astype(np.float64)), F32)
        for t in (np.int64, np.int32, np.int16):
            s.put(to_integer(f32[:100], t, rounding))
        for t in (np.int32, np.int16, np.int8, np.uint8):
            s.put(to_integer(f16[:100], t, rounding))
        nibbles = to_integer(f16[:100], np.int8, rounding).clip(-8, 7).view(np.uint8) & 15
        s.put(nibbles[::2] | nibbles[1::2] << 4)
        s.put(to_integer(bf16, np.int32, rounding))
        s.put(to_digits(i64, 24, rounding), F32)
        s.put(to_digits(i32, 24, rounding), F32)
        s.put(to_digits(i16, 11, rounding), F16)
    s.put(to_digits(f32[:100], 11, to_odd), F16)
    s.put(bf16)
    s.put(to_integer(i64, np.int32))
    s.put(i32, np.int64)
    s.put(to_integer(i32, np.int16))
    s.put(i16, F32)
    s.put(i8, F16)
    s.put(i8.view(np.uint8), F16)
    s.put(np.stack([i8[:50] << 4 >> 4, i8[:50] >> 4], axis=1), F16)
    s.put(i32.astype(F32) / 1024, F16)
    s.each_form(F16, np.copy, f32)
    s.each_form(F32, np.copy, f16)

    a, b = s.source(F16, s.draw(F16) * 8), s.source(F16, s.draw(F16) * 7)
    s.each_form(np.int8, lambda a, b: to_integer(a * b, np.int8), a, b)
    s.each_form(np.int8, lambda a, b: to_integer(relu(a + b), np.int8), a, b)
    s.each_form(np.uint8, lambda a, b: to_integer(a * b, np.uint8), a, b)
    s.each_form(F16, lambda a, b: (a - b).clip(0, np.finfo(F16).max), f32, f32[8:])
    s.each_form(F32, lambda a, b, d: a.astype(F32) * b + d, a, b, accumulates=True)
    s.each_form(F32, lambda a, d: a * SCALAR + d, a, accumulates=True)


def compare_select(s: Sheet, t: Any) -> None:
    a, b, bytes_of_bits = s.source(t), s.source(t), s.source(np.uint8)
    bits = np.unpackbits(bytes_of_bits, bitorder="little")
    lanes = all_lanes(t)
    count = 3 * len(lanes)
    strided_a, strided_b = a[places(t, lanes, SRC0)], b[places(t, lanes, SRC1)]
    # a2a3 ignores the mask here.
    is_on = np.isin(lanes, some_lanes(t)) | (not s.is_a5)
    for holds in COMPARISONS:
        for truths in (holds(a, b)[:count], holds(strided_a, strided_b),
                       holds(strided_a, strided_b) & is_on, holds(a, SCALAR)[:count],
                       holds(strided_a, SCALAR) & is_on, holds(a, SCALAR)[:count],
                       holds(strided_a, SCALAR)):
            s.put_bits(truths)
    for holds in COMPARISONS:
        s.put_bits(holds(a, b))
    s.put_bits((a.view(np.int32) == b.view(np.int32))[:128])

    s.each_form_by_lane(t, lambda lane, i, j: np.where(bits[lane], a[i], b[j]))
    s.each_form_by_lane(t, lambda lane, i, j: np.where(bits[lane % len(lanes)], a[i], b[j]))
    s.each_form_by_lane(t, lambda lane, i, _: np.where(bits[lane], a[i], SCALAR))
    first = first_lanes(t)
    own_bits = bits[places(t, first, (1, 8))]
    s.masked(t, first, lambda a, b: np.where(own_bits, a, b), a, b)

    s.next(t)[places(t, lanes, DST)[0]] = np.minimum(strided_a, strided_b)[0]
    s.put(bytes_of_bits[:16])
    s.masked(t, first, lambda a, b: np.where(bits[first], a, b), a, b)
    s.masked(t, first, lambda a: np.where(own_bits, a, b[0]), a)
    s.masked(t, first, lambda a, b: np.where(own_bits, a, b), a, b)


def index_as(t: Any, index: Array) -> Array:
    return np.asarray(index, f"u{size(t)}").view(t)


def put_groups(s: Sheet, values: Array, lanes: Array, width: int, stride: int, combine: Any,
               neutral: float) -> None:
    """One result for each `width` lanes. a2a3 skips a group that is off, and a5 fills it."""
    row, groups = s.next(values.dtype), len(all_lanes(values.dtype)) // width
    for repeat, group in np.ndindex(len(values), groups):
        members = values[repeat, lanes // width == group]
        at = repeat * stride * groups + group
        if members.size:
            row[at] = combine.reduce(members)
        elif s.is_a5:
            row[at] = neutral


def put_extremes(s: Sheet, values: Array, lanes: Array, find: Any, order: str, stride: int) -> None:
    t = values.dtype
    row = s.next(t)
    for repeat, at in enumerate(find(values, axis=1)):
        value, index = values[repeat, at], index_as(t, lanes[at])
        result = {"value, index": [value, index], "index, value": [index, value],
                  "value": [value], "index": lanes[[at]].astype(np.uint32).view(t)}[order]
        row[repeat * stride * len(result):][:len(result)] = result


def reduce(s: Sheet, t: Any) -> None:
    a = s.source(t, s.rng.integers(-40, 41, 2048 // size(t)) / 4)
    width = len(all_lanes(t))
    find: Any
    for lanes in (first_lanes(t), some_lanes(t)):
        values = a[places(t, lanes, (2, 9), 3)]
        for _ in range(2):
            put_groups(s, values, lanes, 2, 3, np.add, 0)
        for combine, neutral in ((np.add, 0), (np.add, 0), (np.maximum, -np.inf),
                                 (np.minimum, np.inf)):
            put_groups(s, values, lanes, width // 8, 4, combine, neutral)
        for _ in range(2):
            put_groups(s, values, lanes, width, 4, np.add, 0)
        for order in ("value, index", "index, value", "value", "index"):
            for find in (np.argmax, np.argmax, np.argmin):
                put_extremes(s, values, lanes, find, order, 4)
        s.put(a[places(t, lanes, (1, 9), 3)].astype(F32).sum(), t)
        s.put(a[places(t, lanes, (1, 9), 3)].max())
        dense = places(t, lanes, (1, 8), 3).ravel()
        put_extremes(s, a[None, dense], dense, np.argmin, "value, index", 1)
    put_groups(s, a[places(t, first_lanes(t), (2, 9), 3)], first_lanes(t), width, 4, np.add, 0)
    put_extremes(s, a[None, :300], np.arange(300), np.argmax, "value, index", 1)
    s.put(a[:300].min())

    total = a[:300].astype(F32).sum().astype(t)
    s.put(total)
    s.next(t)
    if s.is_a5:
        s.put(a[:300].max())
        return
    head = a[:3 * width]
    s.put(np.array([total, total, total, head.max(), index_as(t, head.argmax()), head.min(),
                    index_as(t, head.argmin())]))
    for find in (np.argmax, np.argmin):
        put_extremes(s, head.reshape(3, width), all_lanes(t), find, "value, index", 1)


def gathers(s: Sheet, t: Any) -> None:
    a, bits = s.source(t), np.unpackbits(s.source(np.uint8), bitorder="little")
    offsets = s.source(np.uint32, s.rng.integers(0, 400, 512) * size(t))
    block_offsets = s.source(np.uint32, s.rng.integers(0, 64, 16) * 32)[:16]
    lanes, per_block = all_lanes(t), 32 // size(t)

    s.masked(t, first_lanes(t), np.copy, a)
    s.masked(t, some_lanes(t), np.copy, a)
    s.next(t)[places(t, lanes, DST).ravel()] = a[:16].repeat(per_block)
    s.each_form_by_lane(t, lambda lane, *_: a[(64 + offsets[lane]) // size(t)], (1, 15))
    for strides in (DST, (1, 15)):
        blocks = a.reshape(-1, per_block)[block_offsets // 32]
        s.next(t)[places(t, lanes, strides).ravel()] = blocks.ravel()

    strided = a[places(t, lanes, (2, 9), 3)]
    kept = [strided[:, start::step]
            for start, step in ((0, 2), (1, 2), (0, 4), (1, 4), (2, 4), (3, 4), (0, 1))]
    kept.append(a[places(t, lanes, SRC0)][:, bits[lanes] == 1])
    kept.append(a[places(t, np.arange(70), SRC0)][bits.reshape(-1, 256)[:2, :70] == 1])
    s.put(np.array([values.size for values in kept], np.int64))
    for values in kept:
        s.put(values)


def transposed_blocks(s: Sheet, t: Any, repeats: list[tuple[int, int]], to_half: int = 0,
                      from_half: int = 0) -> None:
    """`repeats` has the first block of the destination and of the source in each."""
    per_block = 32 // size(t)
    width = min(per_block, 16)
    source = s.source(t).reshape(-1, per_block)[:, from_half * width:][:, :width]
    for _ in range(2):
        blocks = s.next(t).reshape(-1, per_block)[:, to_half * width:][:, :width]
        for to, start in repeats:
            blocks[to:to + 16] = source[start:start + 32:2].T.reshape(16, width)


def rearrange(s: Sheet) -> None:
    gathers(s, np.uint16)
    gathers(s, np.uint32)
    a = s.source(F16)
    s.source(np.uint8)
    for _ in range(2):
        s.put(a[:256].reshape(16, 16).T)
    s.put(a[:96].reshape(2, 3, 16).transpose(0, 2, 1))
    s.put(a[:96].reshape(2, 16, 3).transpose(0, 2, 1))
    transposed_blocks(s, F16, [(0, 0), (16, 1)])
    # A single repeat starts one stride in.
    transposed_blocks(s, F32, [(3, 1)])
    transposed_blocks(s, np.int8, [(0, 0)], to_half=1)
    transposed_blocks(s, np.uint8, [(0, 0), (16, 1)], from_half=1)


def records(values: Array, indices: Array) -> Array:
    bits = values.view(f"u{size(values.dtype)}").astype(np.uint64)
    return bits | indices.astype(np.uint64) << np.uint64(32)


def descending(values: Array, chosen: Array) -> Array:
    """Sorts each row of `chosen` by its values. Of equal ones, the first stays first."""
    return np.take_along_axis(chosen, np.argsort(-values[chosen], kind="stable"), -1).ravel()


def sorts(s: Sheet, t: Any) -> None:
    values = s.source(t)
    keys = s.rng.permutation(128).astype(t) - 60
    keys = keys[descending(keys, np.arange(128).reshape(8, 16))]
    runs = s.source(np.uint64, records(keys, np.arange(128)))
    indices = s.source(np.uint32, s.draw(np.uint32))
    s.source(t)
    s.source(t)

    order = descending(values, np.arange(96).reshape(3, 32))
    for _ in range(2):
        s.put(records(values[order], indices[order]))
    order = descending(values, np.arange(160))
    s.put(values[order])
    s.put(indices[order])

    def merged(*lengths: int) -> Array:
        return descending(keys, np.concatenate(
            [16 * run + np.arange(length) for run, length in enumerate(lengths)]))

    def until_one_ends(*lengths: int) -> Array:
        order = merged(*lengths)
        lasts = 16 * np.arange(4) + lengths - 1
        return order[:int(np.isin(order, lasts).argmax()) + 1]

    s.put(runs[descending(keys, np.arange(128).reshape(2, 64))])
    s.put(runs[merged(16, 5, 11)])
    s.put(runs[merged(16, 5)])
    stopped = [until_one_ends(16, 5, 11, 9), until_one_ends(16, 16, 16, 16)]
    s.put(np.array([np.bincount(order // 16, minlength=4) for order in stopped]), np.uint32)
    for order in stopped:
        s.put(runs[order])


def sort(s: Sheet) -> None:
    sorts(s, F16)
    sorts(s, F32)


def scalar(s: Sheet) -> None:
    shifted = s.draw(np.int64)[:28] >> np.arange(0, 56, 2) << np.arange(28) % 5
    words = s.source(np.int64, [0, -1, 1, -2**63, *shifted]).view(np.uint64)[:32]
    floats = s.source(F32, ties_and_others(s, 32))[:32]

    def leading(text: str, digit: str) -> int:
        return len(text) - len(text.lstrip(digit))

    of_text: Any
    for of_text in (lambda text: text.count("1"), lambda text: text.count("0"),
                    lambda text: text[::-1].find("1"), lambda text: text[::-1].find("0"),
                    *[lambda text: leading(text, "0")] * 2,
                    lambda text: leading(text, text[0]) % 64 - 1):
        s.put(np.array([of_text(f"{word:064b}") for word in words]), np.int64)
    for factor in (1, 8, 1, 1):
        s.put(np.ceil(words % 100 / 8) * factor, np.int64)
    for rounding in DIRECTED[:4]:
        s.put(to_integer(floats, np.int32, rounding))
    s.put(to_digits(floats, 11, to_odd), F16)
    for _ in range(2):
        s.put(to_digits(floats, 8, np.rint), F32)
    ub_bytes = (248 if s.is_a5 else 192) * 1024
    s.put(np.array([32, 256, ub_bytes, ub_bytes, 0, 1]), np.int64)
    s.put(np.ones(256, F32))


def only_a5(s: Sheet) -> None:
    a, b, c = s.source(F32), s.source(F32), s.source(np.int32)
    shifts, bytes_of_bits = s.source(np.int32, s.rng.integers(1, 32, 512)), s.source(np.uint8)
    bits = np.unpackbits(bytes_of_bits, bitorder="little")[:512]
    for values in (-a, np.where(a < 0, a * b, a), abs(a - b), abs(a - b), a, b[0].repeat(150),
                   np.floor(a), np.rint(a), c << shifts, c >> shifts):
        s.put(values[:150])
    formula: Any
    for formula in (lambda a: a - SCALAR, lambda a: a / SCALAR, lambda a: SCALAR - a,
                    lambda a: SCALAR / a):
        s.each_form(F32, formula, a)
    s.each_form(np.int32, lambda c: c & 0xFF0, c)
    s.each_form(np.int32, lambda c: c | 0xFF0, c)

    for values in (a + b[3], b[3] - a, np.where(bits, a, b[0]), np.where(bits, a[0], b)):
        s.put(values[:150])
    for truths in (a < b[0], a[0] < b, SCALAR <= a, c > shifts):
        s.put_bits(truths[:128])

    woven, joined = np.stack([a, b], axis=1).ravel(), np.concatenate([a[:150], b[:150]])
    for values in (woven[:150], woven[150:300], joined[::2], joined[1::2], a[:150:2], a[1:150:2]):
        s.put(values)

    longs = c.view(np.int64)
    s.put(bytes_of_bits[:300] + bytes_of_bits[32:332])
    s.put(longs[:100] * longs[4:104])
    s.put(np.trunc(c / shifts)[:150], np.int32)
    s.put(to_integer(c[:150], np.uint8))
    s.put(bytes_of_bits[:150], np.uint32)
    s.put(shifts[:150].sum(), np.int32)
    s.put(np.array([longs[:100].max(), longs[:100].argmax()]))


CASES: list[dict[str, Any]] = []


def case(fill: Callable[..., None], arch: str, element: str = "", rtol: float = 0.0) -> None:
    """`element` is the kernel's TYPE. Without a tolerance, all bytes must be right."""
    sheet = Sheet(arch == "a5")
    types = [{"half": F16, "float": F32}[element]] if element else []
    fill(sheet, *types)
    args = ["--arch", arch, "-I", str(FOLDER), *(["-D", f"TYPE={element}"] if element else [])]
    wanted = sheet.after.view(types[0] if rtol else np.uint8)
    CASES.append(dict(file=f"{fill.__name__}.cpp", args=args, rtol=rtol, atol=0.0,
                      inputs=lambda _: {"x": sheet.x, "z": sheet.before},
                      expected=lambda _: {"z": wanted}))


case(arithmetic, "a2a3", "half")
case(arithmetic, "a5", "float")
case(functions, "a2a3", "float", rtol=1e-6)
case(functions, "a5", "half", rtol=2e-3)
case(compare_select, "a2a3", "half")
case(compare_select, "a5", "float")
case(reduce, "a2a3", "half")
case(reduce, "a5", "float")
for arch in ("a2a3", "a5"):
    for fill in (integers, masks, cast, rearrange):
        case(fill, arch)
case(sort, "a2a3")
case(scalar, "a2a3")
case(only_a5, "a5")

CASES.append(dict(file="core_numbers.cpp", args=["--blocks", "3"], rtol=0.0, atol=0.0,
                  inputs=lambda _: {"z": np.full((6, 8), -1)},
                  expected=lambda _: {"z": np.array([[core, 3, core % 2, 2, 2, 2, 0, 0]
                                                     for core in range(6)])}))
