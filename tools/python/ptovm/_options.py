"""Keywords and arguments, spelled as the options of the command line."""

from __future__ import annotations

import difflib
import functools
import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import Form, is_torch, take_array
from ._errors import InputError

Words = list[tuple[str, bytes]]

_LARGEST_COPY = 1 << 20
_LONG_NAMES = {"-D": "defines", "-I": "include"}


class _Option(NamedTuple):
    name: str
    is_switch: bool
    is_repeatable: bool


@functools.cache
def keywords_of(command: str) -> dict[str, _Option]:
    keywords = {}
    for names, is_switch, is_repeatable in _native.options_of(command):
        option = _Option(names.split(",")[-1], is_switch, is_repeatable)
        for name in [*names.split(","), _LONG_NAMES.get(names, option.name)]:
            keywords[name.lstrip("-").replace("-", "_")] = option
    return keywords


def _is_text(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def _is_list(value: object) -> bool:
    return isinstance(value, (list, tuple, set, frozenset, range))


def _spell(name: str, value: Any) -> str:
    if _is_text(value):
        return os.fsdecode(value)
    if is_torch(value) or isinstance(value, (np.ndarray, np.generic)):
        if value.ndim > 0:
            raise InputError(f"{name} takes one number, not an array of shape {tuple(value.shape)}")
        value = value.item()
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        return repr(value)
    raise InputError(f"{name} takes a number or a string, not {value!r}")


def _assignments(name: str, value: Any) -> Iterator[str]:
    """The fields of a struct have names such as `tiling.sizes[1]`."""
    if isinstance(value, Mapping):
        for field, part in value.items():
            yield from _assignments(f"{name}.{field}", part)
    elif isinstance(value, (np.ndarray, np.void)) and value.dtype.names and value.size == 1:
        record = np.asarray(value).reshape(())
        for field in value.dtype.names:
            part = record[field]
            yield from _assignments(f"{name}.{field}", list(part) if part.ndim else part)
    elif isinstance(value, (list, tuple)):
        for index, part in enumerate(value):
            yield from _assignments(f"{name}[{index}]", part)
    else:
        yield f"{name}={_spell(name, value)}"


def _values_for(keyword: str, option: _Option, value: Any) -> list[str]:
    if option.is_switch:
        if not isinstance(value, (int, np.bool_)):
            raise InputError(f"{keyword} takes True or False, not {value!r}")
        return [""] if value else []
    if isinstance(value, bool):
        raise InputError(f"{keyword} takes a value, as {option.name} does, not {value}")
    if isinstance(value, Mapping) and option.name == "-D":
        return [name if part is None else f"{name}={_spell(name, part)}"
                for name, part in value.items()]
    if isinstance(value, Mapping) and option.name == "--limit":
        value = {name: _as_count(part) for name, part in value.items()}
    if isinstance(value, Mapping) and option.is_repeatable:
        return [word for name, part in value.items() for word in _assignments(str(name), part)]
    if _is_list(value):
        parts = ["" if part is None else _spell(keyword, _as_count(part)) for part in value]
        separator = ":" if option.name == "--window" else ","
        return parts if option.is_repeatable else [separator.join(parts)]
    return [_spell(keyword, _as_count(value))]


def _as_count(value: Any) -> Any:
    """Python's 1e9 is a float."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def words_for(command: str, keywords: Mapping[str, Any]) -> Words:
    """A keyword that is None counts as left out."""
    known = keywords_of(command)
    words = []
    for keyword, value in keywords.items():
        if keyword not in known:
            names = sorted({*known, *keywords_of("load")})
            near = difflib.get_close_matches(keyword, names, 1)
            raise InputError(f"{command} has no option '{keyword}'; " + (
                f"did you mean '{near[0]}'?" if near else f"it has {', '.join(names)}"))
        if value is not None:
            option = known[keyword]
            words += [(option.name, os.fsencode(word))
                      for word in _values_for(keyword, option, value)]
    return words


def checked_arguments(arguments: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if arguments is None:
        return {}
    if not isinstance(arguments, Mapping) or not all(isinstance(name, str) for name in arguments):
        raise InputError('arguments and arrays go in a dict by their names, such as {"x": x}')
    return arguments


class Request:
    """The arguments and the keywords of one call."""

    def __init__(self, command: str, arguments: Mapping[str, Any] | None,
                 keywords: dict[str, Any], takes_array: Mapping[str, bool]) -> None:
        self.forms: dict[str, Form] = {}
        self.arrays: dict[str, _native.Array] = {}
        """They keep their memory alive."""
        self.borrowed: dict[str, Any] = {}
        """The caller's arrays that are read in place, and may change once the call is over."""
        self._expected: dict[str, _native.Array] = {}
        compared = keywords.get("compare")
        if isinstance(compared, Mapping) or hasattr(compared, "ndim"):
            compared = checked_arguments(compared)
            self._expected = {name: take_array(name, value)[0]
                              for name, value in compared.items() if not _is_text(value)}
            keywords["compare"] = {name: path for name, path in compared.items() if _is_text(path)}
        words = words_for(command, keywords)
        for name, value in checked_arguments(arguments).items():
            words += self._take(name, value, takes_array.get(name.partition("@")[0]))
        self.native = _native.Call(words, self.arrays, self._expected)

    def _take(self, name: str, value: Any, is_tensor: bool | None) -> Words:
        tensor, at, rank = name.partition("@")
        if rank.isdecimal():
            name = f"{tensor}@{int(rank)}"
        elif at:
            raise InputError(f"'{name}' has no rank after its @, as x@1 has")
        if is_tensor is None:  # The command's own refusal lists the names.
            is_tensor = getattr(value, "ndim", 0) > 0
        if is_tensor and _is_text(value):
            return [("--in", os.fsencode(f"{name}={os.fsdecode(value)}"))]
        if is_tensor and isinstance(value, (int, float)):
            raise InputError(f"{name} is a tensor, so it takes an array, not the number {value}")
        if value is None:
            return []
        if hasattr(value, "_lives_on_device"):
            raise InputError(f"{name} is a tensor of a device, so call that device's launch, "
                             "or give the tensor's .numpy()")
        if isinstance(value, Mapping) or not is_tensor:
            return [("--arg", os.fsencode(word)) for word in _assignments(name, value)]
        self.arrays[name], self.forms[name] = take_array(name, value, _LARGEST_COPY)
        if self.forms[name].byte_count > _LARGEST_COPY:
            self.borrowed[name] = value
        return []
