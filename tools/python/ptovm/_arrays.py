"""Arrays of NumPy, ml_dtypes and PyTorch, on their way to the machine's bytes and back."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import math
import sys
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _native
from ._errors import InputError

Bytes = npt.NDArray[np.uint8]


class ElementType(NamedTuple):
    name: str
    python_name: str
    bits: int
    numpy_lacks: bool


TYPES = {row[0]: ElementType(*row) for row in _native.element_types()}
_BY_PYTHON_NAME = {row.python_name: row for row in TYPES.values()}


def is_torch(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


@functools.cache
def numpy_dtype(element: ElementType) -> np.dtype[Any] | None:
    """None if neither NumPy nor an installed ml_dtypes has the type."""
    if not element.numpy_lacks:
        return np.dtype(element.python_name)
    if importlib.util.find_spec("ml_dtypes") is None:
        return None
    scalar = getattr(importlib.import_module("ml_dtypes"), element.python_name, None)
    return np.dtype(scalar) if scalar else None


@functools.cache
def _element_of(dtype: Any) -> ElementType | None:
    """For a dtype of NumPy or PyTorch."""
    return _BY_PYTHON_NAME.get(getattr(dtype, "name", None) or str(dtype).removeprefix("torch."))


def element_named(dtype: Any) -> ElementType:
    """For any way in which users name a type: "bf16", "bfloat16", np.float32 or torch.int8."""
    element = None
    if isinstance(dtype, str):
        element = TYPES.get(dtype) or _BY_PYTHON_NAME.get(dtype)
    elif isinstance(dtype, Hashable):
        element = _element_of(np.dtype(dtype) if isinstance(dtype, type) else dtype)
    if element is None:
        raise InputError(f"the machine has no type {dtype}; it has {', '.join(TYPES)}")
    return element


@functools.cache
def _values_of(element: ElementType) -> npt.NDArray[Any]:
    """The value of each pattern of bits."""
    return np.array(_native.values_of(element.name), np.float32)


def _codes_in(data: Bytes, element: ElementType, count: int) -> npt.NDArray[Any]:
    if element.bits == 4:
        return np.asarray(np.stack([data & 15, data >> 4], axis=1).reshape(-1)[:count])
    return np.asarray(data.view(f"u{element.bits // 8}"))


def _packed(codes: Bytes) -> Bytes:
    pairs = np.append(codes, np.zeros(codes.size % 2, np.uint8)).reshape(-1, 2)
    return np.asarray((pairs[:, 0] & 15) | (pairs[:, 1] << 4), np.uint8)


class Form(NamedTuple):
    """How the caller holds an array, and so how it is given back."""

    dtype: Any
    shape: tuple[int, ...]
    is_torch: bool = False
    is_fortran: bool = False

    @staticmethod
    def of_type(element: ElementType, shape: Sequence[int], is_torch: bool = False) -> Form:
        """A type that the library lacks becomes float32, which holds all its values."""
        if is_torch:
            torch = sys.modules["torch"]
            if element.bits > 4 and hasattr(torch, element.python_name):
                return Form(getattr(torch, element.python_name), tuple(shape), True)
            if element.numpy_lacks:
                return Form(torch.float32, tuple(shape), True)
        dtype = numpy_dtype(element)
        return Form(np.dtype(np.float32) if dtype is None else dtype, tuple(shape))

    @property
    def element(self) -> ElementType | None:
        return _element_of(self.dtype)

    @property
    def byte_count(self) -> int:
        element = self.element
        bits = element.bits if element else 8 * self._item_bytes()
        return (math.prod(self.shape) * bits + 7) // 8

    def _item_bytes(self) -> int:
        if self.is_torch:
            return int(sys.modules["torch"].empty(0, dtype=self.dtype).element_size())
        return int(self.dtype.itemsize)

    @functools.lru_cache(maxsize=256)
    def header(self) -> _native.Header:
        element = self.element
        if element:
            return _native.Header.naming(element.name, self.shape or (1,))
        dtype = self.dtype
        if self.is_torch:
            dtype = sys.modules["torch"].empty(0, dtype=dtype).numpy().dtype
        if dtype.names:
            return _native.Header("[", dtype.itemsize, self.shape, str(dtype.descr))
        return _native.Header(dtype.kind, dtype.itemsize, self.shape, "")

    def read(self, fill: Callable[[Bytes], None], stored: ElementType | None = None) -> Any:
        """A new array of the bytes that `fill` writes, which hold `stored` if not its own type."""
        count = math.prod(self.shape)
        data = np.empty((count * stored.bits + 7) // 8 if stored else self.byte_count, np.uint8)
        fill(data)
        if stored:
            data = _values_of(stored)[_codes_in(data, stored, count)].view(np.uint8)
        elif self.element and self.element.bits == 4:
            data = _codes_in(data, self.element, count)
        if self.is_torch:
            torch = sys.modules["torch"]
            if count == 0:
                return torch.empty(self.shape, dtype=self.dtype)
            return torch.from_numpy(data).view(self.dtype).reshape(self.shape)
        array = data.view(_in_host_order(self.dtype)).reshape(self.shape)
        return array.astype(self.dtype, order="F" if self.is_fortran else "C", copy=False)


def _in_host_order(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def _bytes_of_torch(name: str, tensor: Any) -> tuple[Bytes, Form]:
    torch = sys.modules["torch"]
    form = Form(tensor.dtype, tuple(tensor.shape), is_torch=True)
    if tensor.device.type != "cpu":
        raise InputError(f"{name} is on {tensor.device}; give its .cpu()")
    if tensor.layout != torch.strided:
        raise InputError(f"{name} has the layout {tensor.layout}; give its .to_dense()")
    if form.element is None and tensor.dtype not in (torch.bool, torch.cfloat, torch.cdouble):
        raise InputError(f"{name} holds {tensor.dtype}, which the machine lacks")
    if tensor.numel() == 0:
        return np.empty(0, np.uint8), form
    whole = tensor.detach().resolve_conj().resolve_neg().contiguous()
    return whole.as_strided((whole.numel(),), (1,)).view(torch.uint8).numpy(), form


def _bytes_of_numpy(name: str, value: Any) -> tuple[Bytes, Form]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InputError(f"{name} is no array of numbers: {error}") from None
    if array.dtype.hasobject or array.dtype.kind in "USMm" or array.itemsize == 0:
        held = f"holds {array.dtype}" if array is value else f"is a {type(value).__name__}"
        raise InputError(f"{name} must be an array of numbers, but it {held}")
    form = Form(array.dtype, array.shape, is_fortran=np.isfortran(array))
    if form.element is None and array.dtype.isbuiltin == 2:  # A type that a package defines.
        raise InputError(f"{name} holds {array.dtype}, which the machine lacks")
    if not (array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative):
        array = np.array(array, _in_host_order(array.dtype), order="C")
    data = array.reshape(-1).view(np.uint8)
    return _packed(data) if form.element and form.element.bits == 4 else data, form


def _bytes_of(name: str, value: Any) -> tuple[Bytes, Form]:
    return (_bytes_of_torch if is_torch(value) else _bytes_of_numpy)(name, value)


def take_array(name: str, value: Any, largest_copy: int = 0) -> tuple[_native.Array, Form]:
    """A larger one is read in place, unless its order, its byte order or its packing differs."""
    data, form = _bytes_of(name, value)
    return _native.Array(data.copy() if data.size <= largest_copy else data, form.header()), form


def copy_of(name: str, value: Any) -> Any:
    data, form = _bytes_of(name, value)
    return form.read(lambda room: np.copyto(room, data))


def read_tensor(tensor: _native.EndedTensor, given: Form | None, wants_torch: bool) -> Any:
    """In the form in which it was given, or else in that of the kernel."""
    stored = TYPES[tensor.type]
    count = math.prod(tensor.shape)
    if given and given.byte_count == (count * stored.bits + 7) // 8:
        return given.read(tensor.read_into)
    if given and math.prod(given.shape) == count:  # Its float32 values were rounded.
        widened = Form(np.dtype(np.float32), given.shape)
        array = widened.read(tensor.read_into, stored)
        if given.is_torch:
            return sys.modules["torch"].from_numpy(array).to(given.dtype)
        return array.astype(given.dtype, order="F" if given.is_fortran else "C", copy=False)
    form = Form.of_type(stored, tensor.shape, wants_torch)
    return form.read(tensor.read_into, None if form.element == stored else stored)
