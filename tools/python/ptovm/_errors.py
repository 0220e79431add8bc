"""What the package raises."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._findings import Finding

if TYPE_CHECKING:
    from ._reports import Report


class Error(Exception):
    """The base of ptovm's exceptions. It prints as on the command line."""

    def __init__(self, text: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(text)
        self.findings = list(findings)


class InputError(Error, ValueError):
    """A program, an array or an option cannot be used, so there is no result."""


class KernelError(Error):
    """The kernel has an error, or a limit cut its run short."""

    def __init__(self, result: Report) -> None:
        super().__init__(str(result), result.findings)
        self.result: Any = result
        """What the call returns with `raise_on_error=False`."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.result,)


class KernelWarning(UserWarning):
    """The kernel has findings that are only warnings."""
