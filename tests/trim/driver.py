"""What the tests of `ptovm trim` share."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

PTOVM = Path(sys.argv[1]).resolve()


class Failure(Exception):
    pass


def demand(holds: bool, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)


def ptovm(command: str, program: Path, options: str = "") -> dict[str, Any]:
    """The JSON report, with the exit status as `exit`."""
    done = subprocess.run([str(PTOVM), command, program.name, "--json", *options.split()],
                          cwd=program.parent, stdin=subprocess.DEVNULL, capture_output=True)
    demand(0 <= done.returncode <= 3, f"{command} {options} ended with {done.returncode}")
    return {**json.loads(done.stdout), "exit": done.returncode}


def clean(command: str, program: Path, options: str = "") -> dict[str, Any]:
    report = ptovm(command, program, options)
    messages = [finding["message"] for finding in report["findings"]]
    demand(report["exit"] == 0, f"{command} {program.name} {options}: {messages}")
    return report


def trim_in_place(program: Path, options: str) -> dict[str, Any]:
    report = clean("trim", program, f"{options} -o {program.name}")
    demand(report["cycles_after"] <= report["cycles_before"], "the result is slower")
    return report


def run_all(checks: Iterable[tuple[str, Callable[[], None]]]) -> None:
    """Only those whose names hold the second argument, if there is one."""
    failures = []
    chosen = [(name, check) for name, check in checks if "".join(sys.argv[2:3]) in name]
    for name, check in chosen:
        try:
            check()
        except Failure as failure:
            failures.append(name)
            print(f"FAILED {name}: {failure}")
    print(f"{len(chosen) - len(failures)} passed, {len(failures)} failed")
    sys.exit(1 if failures or not chosen else 0)
