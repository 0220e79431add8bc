"""What a report says of a kernel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Site:
    """A line that takes part in a finding, and who ran it, if it ran."""

    file: str
    line: int
    column: int
    label: str = ""
    """What the line did."""
    rank: int | None = None
    core: str | None = None
    pipe: str | None = None
    origin: str = ""
    """Its `loc` in PTO IR."""
    callers: tuple[Site, ...] = ()
    """The macro uses, includes and C++ calls that led to it, innermost first."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Finding:
    """An error or a warning. The manual's findings.md explains each `code`."""

    code: str
    severity: str
    """"error" or "warning"."""
    message: str
    help: str
    sites: tuple[Site, ...]
    count: int = 1
    """How often its lines met."""
    expected: bool = False
    """Whether an `.expect finding` of the program names it."""
    cause: int | None = None
    """The position of the finding that this one follows from."""
    replay: str | None = None
    """If only another schedule shows it, the value for the keyword `replay`."""

    def __str__(self) -> str:
        place = f"{self.sites[0]}: " if self.sites else ""
        return f"{place}{self.severity}[{self.code}]: {self.message}"


@dataclass(frozen=True)
class Assumption:
    """Something that the run took for granted, and on which its verdict rests."""

    kind: str
    message: str


def _site_from(site: dict[str, Any]) -> Site:
    return Site(site["file"], site["line"], site["column"], site.get("label", ""),
                site.get("rank"), site.get("core"), site.get("pipe"), site.get("origin", ""),
                tuple(map(_site_from, site.get("from", ()))))


def finding_from(finding: dict[str, Any]) -> Finding:
    return Finding(finding["code"], finding["severity"], finding["message"], finding["help"],
                   tuple(map(_site_from, finding["sites"])), finding["count"],
                   finding.get("expected", False), finding.get("cause"), finding.get("replay"))
