"""A loaded program, and what can be done with it."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._arrays import TYPES, numpy_dtype
from ._errors import InputError
from ._options import Request, keywords_of, words_for
from ._reports import Edit, Exploration, Profile, Report, Result, Trim, judged

Arguments = Mapping[str, Any]

_CXX_LINE = re.compile(rb"^\s*(#\s*include\b|[^;\n\"/]*(\"C\"\s*)?__global__\b)", re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    """A tensor or a scalar that a kernel takes."""

    name: str
    dtype: np.dtype[Any] | str | None
    """A name if NumPy lacks the type, and None for a pointer that takes any."""
    shape: tuple[int, ...] | None
    """None if the program does not tell, and () for a scalar."""
    is_tensor: bool
    read: bool
    """On some path, as is `written`. A scalar always counts as read."""
    written: bool


def _parameter_from(parameter: dict[str, Any]) -> Parameter:
    element = TYPES[parameter["type"]]
    dtype = numpy_dtype(element)
    shape = parameter["shape"]
    return Parameter(
        parameter["name"],
        None if parameter["any_type"] else element.python_name if dtype is None else dtype,
        tuple(shape) if shape else None if parameter["tensor"] else (),
        parameter["tensor"], parameter["read"] or not parameter["tensor"], parameter["written"])


def print_lines(lines: str) -> None:
    print(lines, end="", file=sys.stdout)


class Kernel:
    """A program in C++, assembly, PTO IR or bytecode, from `load` or `loads`. Threads may share it.

    Each method takes the kernel's arguments by name: an array for a tensor ("x@1" for one rank),
    and a number for a scalar. Keywords are the options of the command of the same name. No method
    changes the caller's arrays. Each raises `KernelError` for an error finding, unless
    `raise_on_error` is false, and `InputError` for what it cannot use.
    """

    def __init__(self, path: str, contents: bytes | None, options: dict[str, Any]) -> None:
        self.path = path
        self._contents = contents
        self._folder = os.getcwd()
        self._options = options
        self._words = tuple(words_for("load", options))
        self._assembled = functools.lru_cache(maxsize=16)(self._assemble)
        self._program = self._assembled(self._words)
        self._contents = self._program.contents

    def __repr__(self) -> str:
        return f"<ptovm.Kernel {self.path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self.path, self._contents, self._options)

    def _assemble(self, words: tuple[tuple[str, bytes], ...]) -> _native.Program:
        __tracebackhide__ = True  # noqa: F841 (pytest reads it)
        path = os.fsencode(self.path)
        if os.getcwd() != self._folder:  # Its includes are still where they were.
            folder = os.fsencode(self._folder)
            path = os.path.join(folder, path)
            words = tuple((name, os.path.join(folder, value) if name == "-I" else value)
                          for name, value in words)
        answer = _native.load(path, self._contents, _native.Call(list(words), {}, {}))
        Report(answer)
        return answer.program

    def _program_for(self, keywords: dict[str, Any]) -> _native.Program:
        """Takes out the keywords that change how the program is assembled."""
        own = {name: keywords.pop(name) for name in keywords.keys() & keywords_of("load").keys()
               if name != "quiet"}
        if not own:
            return self._program
        words = words_for("load", dict(sorted(own.items())))
        replaced = {"--arch", "--card"} if any(it[0] == "--arch" for it in words) else set()
        return self._assembled(
            (*(word for word in self._words if word[0] not in replaced), *words))

    def _perform(self, command: str, arguments: Arguments | None,
                 keywords: dict[str, Any]) -> tuple[_native.Answer, Request]:
        program = self._program_for(keywords)
        request = Request(command, arguments, keywords, program.takes_array)
        return _native.perform(command, program, request.native, print_lines), request

    def info(self, **options: Any) -> Report:
        """What `ptovm info` says: entries, parameters, kinds of core and use of scratchpads."""
        return Report(self._perform("info", None, options)[0])

    @functools.cached_property
    def entries(self) -> dict[str, list[Parameter]]:
        """The parameters of each kernel that `entry` could name."""
        return {entry["name"]: [_parameter_from(it) for it in entry["parameters"]]
                for entry in self.info().json["entries"]}

    @property
    def parameters(self) -> list[Parameter]:
        """In the kernel's order. Assembly's globals are among them."""
        if len(self.entries) > 1:
            raise InputError(f"{self.path} has several entries, so load it with entry= one of "
                             + ", ".join(self.entries))
        return next(iter(self.entries.values()), [])

    def run(self, arguments: Arguments | None = None, *, raise_on_error: bool = True,
            **options: Any) -> Result:
        """Run the kernel and check its synchronisation."""
        __tracebackhide__ = True  # noqa: F841
        return judged(Result(*self._perform("run", arguments, options)), raise_on_error)

    def profile(self, arguments: Arguments | None = None, *, raise_on_error: bool = True,
                **options: Any) -> Profile:
        """Run the kernel, estimate its time on a card, and name the bottleneck."""
        __tracebackhide__ = True  # noqa: F841
        return judged(Profile(*self._perform("profile", arguments, options)), raise_on_error)

    def explore(self, arguments: Arguments | None = None, *, raise_on_error: bool = True,
                **options: Any) -> Exploration:
        """List how the kernel can end, over every schedule, or over many with `runs`."""
        __tracebackhide__ = True  # noqa: F841
        return judged(Exploration(self._perform("explore", arguments, options)[0]), raise_on_error)

    def fix(self, arguments: Arguments | None = None, *, raise_on_error: bool = True,
            **options: Any) -> Edit:
        """Insert the synchronisation that the kernel lacks. Only `output` writes a file."""
        __tracebackhide__ = True  # noqa: F841
        return judged(Edit(self._perform("fix", arguments, options)[0]), raise_on_error)

    def trim(self, arguments: Arguments | None = None, *, raise_on_error: bool = True,
             **options: Any) -> Trim:
        """Remove the synchronisation that the kernel does not need. Only `output` writes a file."""
        __tracebackhide__ = True  # noqa: F841
        return judged(Trim(self._perform("trim", arguments, options)[0]), raise_on_error)


def load(path: str | os.PathLike[str], **options: Any) -> Kernel:
    """Read a program, with options such as `arch="a5"`, `entry="add"` or `defines={"N": 512}`."""
    return Kernel(os.fsdecode(path), None, options)


def loads(text: str | bytes, name: str | None = None, **options: Any) -> Kernel:
    """As `load`, for a program in memory. It counts as the file `name`, in messages and includes.

    Without a name, it is C++ if it has an `#include` or a `__global__`.
    """
    contents = text.encode(errors="surrogateescape") if isinstance(text, str) else bytes(text)
    default = "<text>.cpp" if _CXX_LINE.search(contents) else "<text>"
    return Kernel(os.fsdecode(name or default), contents, options)
