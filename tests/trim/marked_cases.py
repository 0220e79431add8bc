"""Trims each program in cases/, whose comments say what must become of its lines.

trim: OPTIONS   how to trim it
then: OPTIONS   another size, at which the result must run clean too
<- goes         the statement is removed
<- narrows      it is a barrier on all pipes, and flags take its place
<- stays        the first run is clean without these lines, but one of the others is not
Any other line must stay as it is, and a second `trim` must find nothing.
usage: marked_cases.py PTOVM [NAME]
"""

import re
import tempfile
from functools import partial
from pathlib import Path

from driver import clean, demand, ptovm, run_all, trim_in_place

CASES = Path(__file__).resolve().parent / "cases"


def check_trap(program: Path, lines: list[str], options: str, others: list[str]) -> None:
    """Shows that the case would catch a `trim` that trusted one run."""
    program.write_text("\n".join(line for line in lines if not line.endswith("<- stays")))
    clean("run", program, options)
    demand(any(ptovm("run", program, other)["exit"] == 1 for other in others),
           "no size needs the lines that stay")


def check(source: Path) -> None:
    text = source.read_text("utf-8")
    lines = text.splitlines()
    options = re.findall(r"trim:(.*)", text)[0]
    others = re.findall(r"then:(.*)", text)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, source.name)
        if "<- stays" in text:
            check_trap(program, lines, options, others)
        program.write_text(text, "utf-8")
        report = trim_in_place(program, options)
        changed = [line[1:] for line in report["diff"].splitlines()[2:] if line.startswith("-")]
        marked = [line for line in lines if line.endswith(("<- goes", "<- narrows"))]
        story = f"{report['kept']}\n{report['diff']}"
        demand(changed == marked, f"other lines have changed: {story}")
        demand(report["narrowed"] == text.count("<- narrows"), f"narrowed others: {story}")
        for other in [options, *others]:
            clean("run", program, other)
        demand(clean("trim", program, options)["diff"] == "", "a second trim finds more")


run_all((source.name, partial(check, source)) for source in sorted(CASES.iterdir()))
