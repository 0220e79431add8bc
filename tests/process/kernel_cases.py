"""Runs the C++ kernels that a folder's cases.py lists, as programs/cpp/cases.py describes.

Each must give NumPy's values. A faulty one must be reported, and be right once `fix` has mended it.
Exits with 77, which ctest counts as skipped, if the folder is absent.
usage: kernel_cases.py PTOVM FOLDER
"""

import json
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

SKIPPED = 77

Case = dict[str, Any]


class Failure(Exception):
    pass


def demand(holds: bool, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)


def marked_lines(source: Path) -> set[int]:
    """The lines that the faulty form's findings must point at."""
    lines = source.read_text("utf-8").splitlines()
    return {number for number, line in enumerate(lines, 1) if line.endswith("// <-")}


class Checker:
    def __init__(self, ptovm: Path, case: Case, source: Path, folder: Path) -> None:
        self.ptovm = ptovm
        self.case = case
        self.folder = folder
        self.source = Path(shutil.copy(source, folder))

    def call(self, *command: object) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([str(word) for word in command], cwd=self.folder,
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")

    def check_kernel(self) -> None:
        inputs = self.case["inputs"](np.random.default_rng(1))
        options = list(self.case["args"])
        for name, values in inputs.items():
            np.save(self.folder / f"{name}.npy", values)
            options += ["--in", f"{name}={name}.npy"]
        if "windows" in self.case:
            options += ["--in", f"windows=&{self.case['windows']}"]
        expected = self.case["expected"](inputs)

        self.check_right([self.source, "-D", "FIXED=1", *options], expected)
        if "codes" not in self.case:
            return
        self.check_reported(options)
        fixing = self.call(self.ptovm, "fix", self.source, *options, "-o", "mended.cpp")
        demand(fixing.returncode == 0, f"fix failed:\n{fixing.stdout}{fixing.stderr}")
        self.check_right(["mended.cpp", *options], expected)

    def check_right(self, arguments: list[object], expected: dict[str, Any]) -> None:
        outputs = [f"--out={name}=got.{name}.npy" for name in expected]
        run = self.call(self.ptovm, "run", *arguments, *outputs, "--strict")
        demand(run.returncode == 0, f"{arguments[0]} is not clean:\n{run.stderr}")
        for name, wanted in expected.items():
            got = np.load(self.folder / f"got.{name}.npy").view(wanted.dtype).reshape(wanted.shape)
            is_close = np.allclose(got, wanted, self.case["rtol"], self.case["atol"])
            demand(is_close, f"{arguments[0]} gives {name} = {got}, not {wanted}")

    def check_reported(self, options: list[str]) -> None:
        run = self.call(self.ptovm, "run", self.source, *options, "--json")
        findings = json.loads(run.stdout)["findings"]
        codes = {finding["code"] for finding in findings}
        demand(run.returncode == 1 and codes <= set(self.case["codes"]),
               f"the faulty form exits with {run.returncode} and reports {codes}")
        lines = {site["line"] for finding in findings for site in finding["sites"]}
        demand(marked_lines(self.source) <= lines, f"the findings point at lines {lines}")

    def run_host_program(self, *flags: str) -> "subprocess.CompletedProcess[str]":
        build = self.call(self.ptovm, "cc", self.source, *flags, "-o", "program")
        demand(build.returncode == 0, f"it does not build:\n{build.stderr}")
        return self.call(self.folder / "program")

    def check_host_program(self) -> None:
        fixed = self.run_host_program("-DFIXED=1")
        demand((fixed.returncode, fixed.stdout, fixed.stderr) == (0, "PASS\n", ""),
               f"the fixed form is not clean:\n{fixed.stdout}{fixed.stderr}")
        faulty = self.run_host_program()
        reports = re.findall(r":(\d+):\d+: error: .* \[([-a-z]+)\]$", faulty.stderr, re.M)
        demand(faulty.returncode != 0 and {code for _, code in reports} == set(self.case["codes"])
               and marked_lines(self.source) <= {int(line) for line, _ in reports},
               f"the faulty form exits with {faulty.returncode}:\n{faulty.stderr}")


def main() -> int:
    ptovm, samples = (Path(argument).resolve() for argument in sys.argv[1:])
    if not samples.is_dir():
        print(f"skipped: there is no {samples}")
        return SKIPPED
    cases = runpy.run_path(str(samples / "cases.py"))["CASES"]
    failures = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            checker = Checker(ptovm, case, samples / case["file"], Path(folder))
            try:
                if "args" in case:
                    checker.check_kernel()
                else:
                    checker.check_host_program()
            except Failure as failure:
                print(f"{case['file']}: {failure}")
                failures += 1
    print(f"{len(cases)} cases, {failures} failed")
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
