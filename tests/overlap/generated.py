"""Has `fix` order generated loops at one size, and runs the result at others.

Its flags must pair up at every size. Where each round does the same work, no two pipes may race.
usage: generated.py PTOVM [CASES]
"""

import json
import random
import subprocess
import sys
from typing import Any

SEEN = {"OUTER": 3, "INNER": 6, "LIMIT": 99, "EXTRA": 1}
OTHER_SIZES = [{"OUTER": 0}, {"INNER": 0}, {"INNER": 1}, {"INNER": 2}, {"INNER": 5},
               {"OUTER": 1, "INNER": 9}, {"OUTER": 4, "INNER": 3}]
OTHER_PATHS = [{"LIMIT": 0}, {"LIMIT": 3, "INNER": 5}, {"EXTRA": 0}]


def slot_update(choose: random.Random, slots: int) -> list[str]:
    return choose.choice([
        ["add %slot, %slot, 1", f"rem %slot, %slot, {slots}"],
        [f"rem %slot, %j, {slots}"],
        ["add %sum, %i, %j", f"rem %slot, %sum, {slots}"],
    ])


def with_detour(choose: random.Random, body: list[str]) -> list[str]:
    """Adds a way past some of the lines, which the size that `fix` sees does not take."""
    first = choose.randrange(len(body))
    end = choose.randint(first + 1, len(body))
    detours: list[tuple[list[str], list[str]]] = [
        (["bge %j, LIMIT, past"], ["past:"]),
        (["bge %j, LIMIT, next"], []),
        (["bge %j, LIMIT, out"], []),
        (["blt %j, LIMIT, on", "halt", "on:"], []),
        ([".if EXTRA"], [".endif"]),
        ([".if !EXTRA", "jmp next", ".endif"], []),
    ]
    opening, closing = choose.choice(detours)
    return body[:first] + opening + body[first:end] + closing + body[end:]


def generate(seed: int) -> str:
    choose = random.Random(seed)
    slots = choose.randint(1, 4)
    counts = {tile: choose.choice([1, slots, slots]) for tile in "abc"}
    body = slot_update(choose, slots)
    slotted = {tile: f"%{tile}[%slot]" for tile in "abc"}
    if choose.random() < 0.3:
        # An address that has two sources hides which register chooses the slot.
        body += ["sub %zero, %i, %i", "mul %offset, %slot, 4096", "add %at, %offset, %zero"]
        for index, tile in enumerate("abc"):
            body += [f"add %at{tile}, %at, {0x18000 + 0x4000 * index}",
                     f"tassign %h{tile}, %at{tile}"]
            slotted[tile] = f"%h{tile}"
    a, b, c = (f"%{tile}" if counts[tile] == 1 else slotted[tile] for tile in "abc")
    result = choose.choice([a, c])
    work = [f"tload {a}, x[%j, 0]", f"tload {b}, x[%i, 0]", f"tmuls {result}, {a}, 2"]
    work += [f"texp {result}, {result}"] * choose.randint(0, 2)
    work += [f"tadd {result}, {result}, {choose.choice([b, '%w'])}", "add %row, %row, 1",
             f"tstore y[%row, 0], {result}"]
    if choose.random() < 0.6:
        work = with_detour(choose, work)
    return "\n".join([
        *(f".param {name} = {value}" for name, value in SEEN.items()),
        ".global x, f32[16, 1024] = 1", ".global y, f32[64, 1024]", ".allow uninitialized",
        ".tile %w, vec, f32[1, 1024]",
        *(f".tile %{tile}, vec, f32[1, 1024], count={count}" for tile, count in counts.items()),
        *(f".tile %h{tile}, vec, f32[1, 1024], at=none" for tile in "abc"),
        "mov %slot, 0", "mov %row, 0", ".for %i, 0, OUTER", "tload %w, x[%i, 0]",
        ".for %j, 0, INNER", *body, *work, "next:", ".endfor", "out:", ".endfor", ""])


def call(ptovm: str, command: str, source: str, *options: str) -> str:
    return subprocess.run([ptovm, command, "-", *options], input=source, capture_output=True,
                          encoding="utf-8").stdout


def is_within_a_pipe(finding: dict[str, Any]) -> bool:
    """`fix` adds a barrier only where its own run needs one."""
    pipes = {site.get("pipe") for site in finding["sites"]}
    return bool(finding["code"] == "pipe-race" and len(pipes) == 1)


def errors_at(ptovm: str, source: str, size: dict[str, int]) -> set[str]:
    defines = [f"-D{name}={value}" for name, value in size.items()]
    findings = json.loads(call(ptovm, "run", source, "--json", *defines))["findings"]
    return {finding["code"] for finding in findings
            if finding["severity"] == "error" and not is_within_a_pipe(finding)}


def main() -> int:
    ptovm = sys.argv[1]
    cases = int(sys.argv[2]) if len(sys.argv) > 2 else 40
    failures = overlapped = 0
    for seed in range(cases):
        fixed = call(ptovm, "fix", generate(seed), "-o", "-")
        overlapped += "set_flag" in fixed.partition(".for")[0]
        for size in OTHER_SIZES + OTHER_PATHS:
            excused = {"pipe-race"} if size in OTHER_PATHS else set()
            if errors := errors_at(ptovm, fixed, size) - excused:
                print(f"seed {seed} has {errors} with {size}:\n{fixed}")
                failures += 1
                break
    print(f"{cases} cases, {overlapped} with flags set before their loops, {failures} failed")
    return 1 if failures or overlapped < cases // 4 else 0


if __name__ == "__main__":
    sys.exit(main())
