"""The rows of a test kernel's x and z, as rows.h takes them, and the lanes of its calls."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any

SOURCE_BYTES, RESULT_BYTES = 2048, 1024
# The block stride and the repeat stride of the destination and of each source.
DST, SRC0, SRC1 = (2, 15), (1, 9), (3, 4)


def size(dtype: Any) -> int:
    return int(np.dtype(dtype).itemsize)


def all_lanes(dtype: Any) -> Array:
    return np.arange(256 // size(dtype))


def first_lanes(dtype: Any) -> Array:
    return all_lanes(dtype)[:-27]


def some_lanes(dtype: Any) -> Array:
    bits = 0x8000_00FF_0000_0102_F0F0_0000_1234_8001
    return np.array([lane for lane in all_lanes(dtype) if bits >> int(lane) & 1])


def places(dtype: Any, lanes: Array, strides: tuple[int, int], repeats: int = 2) -> Array:
    """The element that each lane of each repeat stands for."""
    per_block = 32 // size(dtype)
    blocks = np.arange(repeats)[:, None] * strides[1] + lanes // per_block * strides[0]
    return blocks * per_block + lanes % per_block


class Sheet:
    def __init__(self, is_a5: bool) -> None:
        self.is_a5 = is_a5
        self.rng = np.random.default_rng(1)
        self.x = np.zeros((24, SOURCE_BYTES), np.uint8)
        self.before = np.zeros((128, RESULT_BYTES), np.uint8)
        self.after = self.before.copy()
        self.sources = self.results = 0

    def draw(self, dtype: Any, length: int = SOURCE_BYTES) -> Array:
        """Any integers, or quarters up to 2, whose sums are exact. Zero would bring its sign."""
        if np.issubdtype(dtype, np.integer):
            return self.rng.integers(0, 256, length, np.uint8).view(dtype)
        count = length // size(dtype)
        return (self.rng.integers(1, 9, count) * self.rng.choice([-.25, .25], count)).astype(dtype)

    def source(self, dtype: Any, values: Array = None) -> Array:
        """The next row of x, which is random after `values`."""
        row = self.x[self.sources].view(dtype)
        self.sources += 1
        row[:] = self.draw(dtype)
        if values is not None:
            row[:len(values)] = values
        return row

    def next(self, dtype: Any) -> Array:
        """The next row of z. What the caller does not write must stay as it was."""
        row = self.after[self.results].view(dtype)
        row[:] = self.before[self.results].view(dtype)[:] = self.draw(dtype, RESULT_BYTES)
        self.results += 1
        return row

    def put(self, values: Array, dtype: Any = None) -> None:
        self.next(dtype or values.dtype)[:values.size] = values.ravel()

    def put_bits(self, truths: Array) -> None:
        self.put(np.packbits(truths.ravel(), bitorder="little"))

    def masked(self, dtype: Any, lanes: Array, formula: Callable[..., Array], *sources: Array,
               accumulates: bool = False) -> None:
        """Two repeats with the strides of rows.h."""
        row, to = self.next(dtype), places(dtype, lanes, DST)
        values = [source[places(source.dtype, lanes, strides)]
                  for source, strides in zip(sources, (SRC0, SRC1))]
        row[to] = formula(*values, row[to]) if accumulates else formula(*values)

    def each_form(self, dtype: Any, formula: Callable[..., Array], *sources: Array,
                  accumulates: bool = False) -> None:
        row = self.next(dtype)
        values = [source[:150] for source in sources]
        row[:150] = formula(*values, row[:150]) if accumulates else formula(*values)
        widest = max([dtype, *(source.dtype for source in sources)], key=size)
        for lanes in (first_lanes(widest), some_lanes(widest)):
            self.masked(dtype, lanes, formula, *sources, accumulates=accumulates)

    def each_form_by_lane(self, dtype: Any, formula: Callable[..., Array],
                          strides: tuple[int, int] = DST) -> None:
        """`formula` gets the lanes, numbered across repeats, and their places in the sources."""
        counted = np.arange(150)
        self.put(formula(counted, counted, counted), dtype)
        for lanes in (first_lanes(dtype), some_lanes(dtype)):
            self.next(dtype)[places(dtype, lanes, strides)] = formula(
                *(places(dtype, lanes, each) for each in ((1, 8), SRC0, SRC1)))
