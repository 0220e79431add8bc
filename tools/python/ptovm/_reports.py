"""What the methods of a kernel return."""

from __future__ import annotations

import html
import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _native
from ._arrays import copy_of, read_tensor
from ._errors import InputError, KernelError, KernelWarning
from ._findings import Assumption, finding_from
from ._options import Request

ReportT = TypeVar("ReportT", bound="Report")


def _memory_from(memory: dict[str, list[Any]]) -> dict[str, list[int | float]]:
    return {operand: [float(value) if isinstance(value, str) else value for value in values]
            for operand, values in memory.items()}


class Report:
    """The verdict on a kernel. It prints as on the command line."""

    def __init__(self, answer: _native.Answer) -> None:
        self._text = answer.text.rstrip("\n")
        self.json: dict[str, Any] = json.loads(answer.json)
        """All that the command prints with `--json`."""
        self.status: str = self.json["status"]
        """"ok", "error", or "limit" if the work was cut short."""
        self.findings = [finding_from(finding) for finding in self.json["findings"]]
        """Errors and warnings, with causes first."""
        if self.status == "invalid":
            raise InputError(self._text, self.findings)
        if len(self.json) == 2 and self.status == "limit":
            raise MemoryError(self._text)
        self.assumed = [Assumption(**entry) for entry in self.json.get("assumed", ())]
        """What the verdict rests on."""

    @property
    def ok(self) -> bool:
        """Whether the work ended with no error. It may have warnings."""
        return self.status == "ok"

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        codes = "".join(f", {code}" for code in dict.fromkeys(it.code for it in self.findings))
        return f"<ptovm.{type(self).__name__} {self.status}{codes}>"


def judged(report: ReportT, raise_on_error: bool) -> ReportT:
    """For a public method to return. Without `raise_on_error`, its caller reads the findings."""
    __tracebackhide__ = True  # noqa: F841 (pytest reads it)
    if raise_on_error and not report.ok:
        raise KernelError(report)
    if raise_on_error and not all(finding.expected for finding in report.findings):
        warnings.warn(f"\n{report}", KernelWarning, stacklevel=3)
    return report


class Result(Report):
    """One run. `result["y"]` is a tensor as the run left it, and `result["y@1"]` that of rank 1.

    A tensor has the type and the shape in which it was given, or else those of the kernel.
    """

    def __init__(self, answer: _native.Answer, request: Request) -> None:
        super().__init__(answer)
        self.instructions: int = self.json["instructions"]
        """How many were run, on all cores."""
        self.output: str = self.json["output"]
        """What the kernel printed."""
        self.memory = _memory_from(self.json["memory"])
        """The values of each operand of `show`."""
        self.stats: dict[str, Any] | None = self.json.get("stats")
        """With `stats=True`."""
        self.timeline: str = answer.timeline
        """As SVG, for a profile or with `timeline=FILE`."""
        self._forms = request.forms
        self._copies = {operand: array for operand, array in request.arrays.items()
                        if operand not in request.borrowed}  # The tensors still read them.
        self._tensors = answer.take_tensors()
        self._names = {name: len(ranks) for name, ranks in self._tensors.items()}
        self._arrays: dict[tuple[str, int], Any] = {}
        self._unchanged: dict[tuple[str, int], Any] = {}
        # No tensor may read borrowed memory later, when the caller may have freed it.
        for name, ranks in self._tensors.items() if request.borrowed else ():
            for rank, tensor in enumerate(ranks):
                operand = self._operand_of(name, rank)
                if operand in request.borrowed and tensor.is_written:
                    self._array(name, rank)
                elif operand in request.borrowed:
                    self._unchanged[name, rank] = request.borrowed[operand]

    def _operand_of(self, name: str, rank: int) -> str:
        """The key under which the caller gave the tensor, if at all."""
        own = self._tensors[name][rank].name
        return f"{own}@{rank}" if f"{own}@{rank}" in self._forms else own

    def _array(self, name: str, rank: int) -> Any:
        key = name, rank
        if key in self._unchanged:
            self._arrays[key] = copy_of(name, self._unchanged.pop(key))
        if key not in self._arrays:
            wants_torch = bool(self._forms) and all(it.is_torch for it in self._forms.values())
            self._arrays[key] = read_tensor(
                self._tensors[name][rank], self._forms.get(self._operand_of(*key)), wants_torch)
        return self._arrays[key]

    def __getitem__(self, operand: str) -> Any:
        if operand not in self:
            ranks = max(self._names.values(), default=1)
            raise KeyError(f"the kernel has no tensor {operand}; it has "
                           + (", ".join(self) or "none")
                           + (f", on the ranks 0 to {ranks - 1}" if ranks > 1 else ""))
        name, _, rank = operand.partition("@")
        return self._array(name, int(rank or 0))

    def __contains__(self, operand: object) -> bool:
        name, at, rank = str(operand).partition("@")
        return name in self._names and (
            not at or rank.isdecimal() and int(rank) < self._names[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def keys(self) -> list[str]:
        """The names of the tensors, so that `dict(result)` holds them all."""
        return list(self)

    def __getstate__(self) -> dict[str, Any]:
        for name, ranks in self._names.items():
            for rank in range(ranks):
                self._array(name, rank)
        return {**vars(self), "_copies": {}, "_tensors": {}}


class Profile(Result):
    """A run, with an estimate of its time on a card. A notebook shows its timeline."""

    def __init__(self, answer: _native.Answer, request: Request) -> None:
        super().__init__(answer, request)
        self.cycles: int | None = self.json.get("cycles")
        self.microseconds: float | None = self.json.get("microseconds")
        self.card: str | None = self.json.get("card")
        self.bottleneck: str | None = self.json.get("bottleneck")
        """The pipe that bounds the time, or what else does."""
        self.pipes: dict[str, dict[str, Any]] = self.json.get("pipes", {})
        self.lines: list[dict[str, Any]] = self.json.get("lines", [])
        self.advice: list[dict[str, Any]] = self.json.get("advice", [])

    def _repr_svg_(self) -> str:
        return self.timeline

    def _repr_html_(self) -> str:
        picture = self.timeline[self.timeline.find("<svg"):]
        return f"<div>{picture}<pre>{html.escape(self._text)}</pre></div>"


@dataclass(frozen=True)
class Outcome:
    """One way in which a kernel can end."""

    end: str
    """"halted", or the code of the fault."""
    memory: dict[str, list[int | float]]
    """The values of each operand of `show`, or else of every tensor."""
    replay: str
    """`run(replay=...)` ends this way."""


class Exploration(Report):
    """How a kernel can end, over every schedule or many."""

    def __init__(self, answer: _native.Answer) -> None:
        super().__init__(answer)
        self.complete: bool = self.json["complete"]
        """Whether every schedule is covered."""
        self.states: int = self.json["states"]
        self.outcomes = [Outcome(it["end"], _memory_from(it["memory"]), it["replay"])
                         for it in self.json["outcomes"]]


class Edit(Report):
    """A kernel with other synchronisation. The findings are those that it still has."""

    def __init__(self, answer: _native.Answer) -> None:
        super().__init__(answer)
        self.contents: bytes = answer.edited_program
        """The new program, saved as its file was. A change to a header is only in `diff`."""
        self.diff: str = self.json["diff"]
        self.inserted: int = self.json["inserted"]
        self.removed: int = self.json["removed"]

    @property
    def text(self) -> str:
        """The new program, for `loads`."""
        return self.contents.decode(json.detect_encoding(self.contents), "surrogateescape")


class Trim(Edit):
    """A kernel without the synchronisation that it does not need."""

    def __init__(self, answer: _native.Answer) -> None:
        super().__init__(answer)
        self.cycles_before: int | None = self.json["cycles_before"]
        self.cycles_after: int | None = self.json["cycles_after"]
