"""GM that lasts from launch to launch."""

from __future__ import annotations

import functools
import operator
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import ElementType, Form, element_named, is_torch, take_array
from ._errors import InputError
from ._kernel import Arguments, Kernel, print_lines
from ._options import Request, checked_arguments
from ._reports import Profile, Result, judged

_LARGEST_TENSOR = 1 << 48


def _count(name: str, value: Any, most: int) -> int:
    if not isinstance(value, (int, np.integer)) or not 0 <= value <= most:
        raise InputError(f"{name} takes a whole number from 0 to {most}, not {value!r}")
    return operator.index(value)


class Tensor:
    """Memory of a `Device`, which frees it with this object. Each rank has a copy."""

    _lives_on_device = True

    def __init__(self, device: Device, form: Form, element: ElementType | None) -> None:
        self.device = device
        self.shape = form.shape
        self._form = form
        self._element = element
        with device._in_use() as native:
            self._id = native.add(_native.Header.naming(element.name, form.shape or (1,))
                                  if element else form.header())
        weakref.finalize(self, device._unused.append, self._id)

    @property
    def dtype(self) -> Any:
        """That of NumPy or PyTorch, or a name if neither has the type."""
        if self._element is None or self._element == self._form.element:
            return self._form.dtype
        return self._element.python_name

    def __repr__(self) -> str:
        return f"<ptovm.Tensor {self.dtype} {self.shape}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a tensor belongs to its device; device.tensor(t.read()) makes a copy")

    def _read(self, form: Form, rank: int) -> Any:
        rank = _count("rank", rank, self.device.ranks - 1)
        with self.device._in_use() as native:
            return form.read(functools.partial(native.read_into, self._id, rank),
                             None if form.element == self._element else self._element)

    def read(self, rank: int = 0) -> Any:
        """A copy of its values, in the kind of array that it was made from."""
        return self._read(self._form, rank)

    def numpy(self, rank: int = 0) -> npt.NDArray[Any]:
        """A copy of its values. A type that NumPy and ml_dtypes lack comes as float32."""
        array: npt.NDArray[Any]
        if not self._form.is_torch:
            array = self.read(rank)
        elif self._element:
            array = self._read(Form.of_type(self._element, self.shape), rank)
        else:
            array = self.read(rank).numpy()
        return array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> npt.NDArray[Any]:
        return np.asarray(self.numpy(), dtype)

    def write(self, values: Any, rank: int | None = None) -> None:
        """Copy `values` to one rank, or to all. They have the tensor's type and shape."""
        array, form = take_array("the array", values)
        if self._element is None and (form.dtype, form.shape) != (self.dtype, self.shape):
            raise InputError(f"the array holds {form.dtype} of shape {form.shape}, "
                             f"but the tensor holds {self.dtype} of shape {self.shape}")
        if rank is not None:
            rank = _count("rank", rank, self.device.ranks - 1)
        with self.device._in_use() as native:
            native.write(self._id, rank, array, self._element.name if self._element else None,
                         self.shape or (1,))


class Device:
    """One or more ranks, whose GM, flags and modes last from launch to launch.

    `arch` is a profile or a product, as for `load`. Without it, the first launch decides.
    """

    def __init__(self, arch: str | None = None, ranks: int = 1) -> None:
        self.arch, self._card = (None, "") if arch is None else _native.product_named(str(arch))
        self.ranks = _count("ranks", ranks, (1 << 32) - 1)
        self._native = _native.Device(self.ranks)
        self._lock = threading.RLock()
        self._unused: list[int] = []  # The collector may run in the middle of a launch.

    def __repr__(self) -> str:
        return f"<ptovm.Device {self.arch}, ranks={self.ranks}>"

    @contextmanager
    def _in_use(self) -> Iterator[_native.Device]:
        with self._lock:
            while self._unused:
                self._native.release(self._unused.pop())
            yield self._native

    def tensor(self, values: Any, dtype: Any = None) -> Tensor:
        """A tensor with a copy of `values` on every rank.

        `dtype` is for a type that NumPy lacks, such as "bf16": float32 values are rounded to it.
        """
        form = take_array("the array", values)[1]
        element = form.element if dtype is None else element_named(dtype)
        if element and element != form.element:
            form = Form.of_type(element, form.shape, is_torch(values))
        tensor = Tensor(self, form, element)
        tensor.write(values)
        return tensor

    def empty(self, shape: int | Sequence[int], dtype: Any) -> Tensor:
        """A tensor that nothing has written, so that a kernel which uses its values is told."""
        extents, most = [], _LARGEST_TENSOR
        for extent in shape if isinstance(shape, (Sequence, np.ndarray)) else [shape]:
            extents.append(_count("an extent", extent, most))
            most //= max(extents[-1], 1)
        element = element_named(dtype)
        wants_torch = str(dtype).startswith("torch.")
        return Tensor(self, Form.of_type(element, extents, wants_torch), element)

    def launch(self, kernel: Kernel, arguments: Arguments | None = None, *,
               raise_on_error: bool = True, **options: Any) -> Result:
        """As `Kernel.run`. The device's tensors keep what a kernel that ran to its end wrote."""
        __tracebackhide__ = True  # noqa: F841 (pytest reads it)
        return judged(Result(*self._launch("run", kernel, arguments, options)), raise_on_error)

    def profile(self, kernel: Kernel, arguments: Arguments | None = None, *,
                raise_on_error: bool = True, **options: Any) -> Profile:
        """A launch, with the estimate of `Kernel.profile`."""
        __tracebackhide__ = True  # noqa: F841
        return judged(Profile(*self._launch("profile", kernel, arguments, options)), raise_on_error)

    def _program_for(self, kernel: Kernel, keywords: dict[str, Any]) -> _native.Program:
        """A kernel with the default ranks or profile takes the device's."""
        if not isinstance(kernel, Kernel):
            raise InputError(f"a launch takes a kernel from ptovm.load, not {kernel!r}")
        chosen = {name for name, value in [*kernel._options.items(), *keywords.items()] if value}
        if "ranks" not in chosen and kernel._program.ranks == 1 < self.ranks:
            keywords["ranks"] = self.ranks
        arch, card = kernel._program_for(dict(keywords)).product
        has_default_arch = arch == "a2a3" and not card and "arch" not in chosen
        arch_differs = self.arch is not None and arch != self.arch
        card_differs = card and self._card and card != self._card
        if card_differs or (arch_differs and not has_default_arch):
            raise InputError(f"{kernel.path} is for {card or arch}, "
                             f"but the device is {self._card or self.arch}")
        if arch_differs or (self._card and not card):
            keywords["arch"] = self._card or self.arch
        return kernel._program_for(keywords)

    def _launch(self, command: str, kernel: Kernel, arguments: Arguments | None,
                keywords: dict[str, Any]) -> tuple[_native.Answer, Request]:
        arguments = checked_arguments(arguments)
        tensors = {name: it for name, it in arguments.items() if isinstance(it, Tensor)}
        for name, tensor in tensors.items():
            if tensor.device is not self:
                raise InputError(f"{name} is a tensor of another device")
            if "@" in name:
                raise InputError(f"{name}: a tensor of the device serves every rank, so give it "
                                 "without an @, and fill one rank's copy with its write")
        others = {name: it for name, it in arguments.items() if name not in tensors}
        with self._in_use() as native:
            program = self._program_for(kernel, keywords)
            request = Request(command, others, keywords, program.takes_array)
            request.forms.update((name, tensor._form) for name, tensor in tensors.items())
            answer = native.launch({name: tensor._id for name, tensor in tensors.items()},
                                   command, program, request.native, print_lines)
            if self.arch is None and answer.has_run:
                self.arch = program.product[0]
        return answer, request
