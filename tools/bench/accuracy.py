#!/usr/bin/python3
"""Holds `ptovm profile` against published times: accuracy.py [--ptovm BINARY] [FOLDER].

FOLDER has instructions.jsonl and kernels.jsonl. The constants of the model are fitted to two rows
in three; the third is only reported. The exit status is 1 if a goal is missed, and 77 without data.
"""

import argparse
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
# The median error, and that which nine rows in ten stay within.
GOALS = {"instructions": (0.03, 0.12), "kernels": (0.07, 0.20)}
LEAST_RIGHT_PIPES = 0.9
LEAST_ORDERED_GAP = 1.1


@dataclass
class Row:
    published: dict[str, Any]
    report: dict[str, Any]
    is_fitted: bool

    @property
    def key(self) -> str:
        return "cycles" if "cycles" in self.published else "microseconds"

    @property
    def error(self) -> float:
        return float(self.report[self.key] / self.published[self.key] - 1)


def profile(ptovm: Path, folder: Path, published: dict[str, Any]) -> dict[str, Any]:
    program = ["-"]
    if "file" in published:
        program = [str(folder / published["file"]), *published["args"]]
    done = subprocess.run([str(ptovm), "profile", "--json", "--no-check", *program],
                          input=published.get("program", ""), capture_output=True, text=True)
    report: dict[str, Any] = json.loads(done.stdout)
    if "cycles" not in report:
        sys.exit(f"{published['name']}: {done.stdout}")
    return report


def measure(ptovm: Path, folder: Path, kind: str, only: str) -> list[Row]:
    lines = (folder / f"{kind}.jsonl").read_text().splitlines()
    chosen = [(number, published) for number, published in enumerate(map(json.loads, lines))
              if only in published["name"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = list(pool.map(lambda pair: profile(ptovm, folder, pair[1]), chosen))
    return [Row(published, report, number % 3 != 2)
            for (number, published), report in zip(chosen, reports)]


def print_row(row: Row) -> None:
    ratios = " ".join(f"{pipe} {row.report['pipes'][pipe]['ratio']:.2f}/{ratio:.2f}"
                      for pipe, ratio in row.published.get("pipe_ratios", {}).items())
    print(f"{'fit' if row.is_fitted else 'check':6}{row.published['name']:48}"
          f"{row.report[row.key]:10.0f}{row.published[row.key]:10.0f}{row.error:+8.1%}  {ratios}")


def meets_error_goals(kind: str, rows: list[Row]) -> bool:
    met = True
    for part, is_fitted in (("fitted", True), ("kept back", False)):
        errors = sorted(abs(row.error) for row in rows if row.is_fitted == is_fitted)
        if errors:
            median, high = statistics.median(errors), errors[math.ceil(0.9 * len(errors)) - 1]
            print(f"{kind}, {len(errors)} {part}: median {median:.1%}, 90th percentile {high:.1%}, "
                  f"worst {errors[-1]:.1%}")
            met &= median <= GOALS[kind][0] and high <= GOALS[kind][1]
    return met


def meets_kernel_goals(rows: list[Row]) -> bool:
    # A row that gives one small ratio does not say which pipe is the busiest.
    ratios = [(row, row.published["pipe_ratios"]) for row in rows]
    named = [row.report["bottleneck"] == max(pipes, key=pipes.get)
             for row, pipes in ratios if max(pipes.values(), default=0) > 0.5]
    ordered = [slow.report["microseconds"] > fast.report["microseconds"]
               for slow, fast in itertools.permutations(rows, 2)
               if all(slow.published[key] == fast.published[key] for key in ("file", "arch"))
               and slow.published[slow.key] > LEAST_ORDERED_GAP * fast.published[fast.key]]
    print(f"busiest pipe right in {sum(named)} of {len(named)} kernels; "
          f"{sum(ordered)} of {len(ordered)} pairs of variants in the right order")
    return sum(named) >= LEAST_RIGHT_PIPES * len(named) and all(ordered)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT.parent / "shared/timing")
    parser.add_argument("--ptovm", type=Path, default=ROOT / "build/bin/ptovm")
    parser.add_argument("--only", default="", help="a part of the names of the rows to run")
    parser.add_argument("--kind", choices=list(GOALS), action="append")
    parser.add_argument("--rows", action="store_true", help="print each estimated/published row")
    options = parser.parse_args()
    if not options.folder.is_dir():
        print(f"skipped: {options.folder} is absent")
        return 77
    met = True
    for kind in options.kind or GOALS:
        rows = measure(options.ptovm, options.folder, kind, options.only)
        for row in rows if options.rows else []:
            print_row(row)
        met &= meets_error_goals(kind, rows)
        if kind == "kernels":
            met &= meets_kernel_goals(rows)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
