"""Runs or checks each fenced block of the manual, and the examples of the man page.

A block that no rule here covers is a failure. usage: manual.py PTOVM
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# For each language, the pages whose blocks a unit test covers. It covers `pto` on every page.
IN_UNIT_TESTS = {
    "console": {"README.md", "cpp.md", "profiling.md", "repl.md", "timelines.md", "tutorial.md",
                "wrong-numbers.md"},
    "asm": {"instructions.md"},
    "cpp": {"embedding.md"},
}
DIAGRAMS = {"architecture.md"}

# Commands that build or install, by how they start. .ci/run runs them, itself or through ctest.
BUILDS_IN_CI = (
    "tools/quickstart.sh",
    "cmake --preset default ",
    "cmake --install build ",
    "cmake --build build --target ptovm_docs",
    "tools/install-packages.sh ",
    "micromamba ",
    "tools/bench/bench.py",
    "tools/bench/accuracy.py",
)

# The command whose report a page's `json` block abridges.
JSON_COMMANDS = {
    "command-line.md": "ptovm run programs/first/add.pto -D SYNC=0 --show 'z[0, 0]' --json",
    "exploring.md": "ptovm explore message.pto --show out --json",
    "profiling.md": "ptovm profile programs/tutorial/tuning.pto --json",
}

# The package tests build this project, whose names differ from the manual's.
CONSUMER = ROOT / "tests/package/consumer/CMakeLists.txt"
CONSUMER_NAMES = {"(consumer ": "(my_tests ", "${PTOVM_TAG}": "main"}


class Failure(Exception):
    pass


@dataclass
class Block:
    line: int
    language: str
    text: str


def blocks_of(text: str) -> Iterator[Block]:
    for match in re.finditer(r"^ *(```+|~~~+)([^\n]*)\n(.*?)^ *\1$", text, re.M | re.S):
        yield Block(text.count("\n", 0, match.start()) + 1, match[2].strip(), match[3])


class Sandbox:
    """Looks like a built checkout, in which the reader has saved the page's named programs."""

    def __init__(self, folder: Path, ptovm: Path, blocks: list[Block]) -> None:
        self.folder = folder
        for part in ("programs", "tests/golden/isa"):
            shutil.copytree(ROOT / part, folder / part)
        commands = folder / "build/bin"
        commands.mkdir(parents=True)
        (commands / "ptovm").symlink_to(ptovm)
        # The first python3 on PATH may lack NumPy, which this one has.
        (commands / "python3").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
        (commands / "python3").chmod(0o755)
        self.environment = os.environ | {
            "PATH": f"{commands}{os.pathsep}{os.environ['PATH']}",
            "PARALLEL_HOME": str(folder),
            "PYTHONPATH": str(ptovm.parent.parent / "python"),
        }
        self.script = ""
        for block in blocks:
            name = re.match(r"(?:;|//) ([-\w]+\.pto)", block.text)
            if block.language == "pto" and name:
                (folder / name[1]).write_text(block.text, "utf-8")

    def run(self, command: str, *options: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            ["bash", "-e", "-o", "pipefail", *options, "-c", command], cwd=self.folder,
            env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")


def run_commands(text: str, sandbox: Sandbox) -> None:
    for command in text.replace("\\\n", "").splitlines():
        options = ["-n"] if command.startswith(BUILDS_IN_CI) else []
        stated = re.search(r"#.*exits with (\d)", command)
        result = sandbox.run(command, *options)
        if result.returncode != (int(stated[1]) if stated else 0):
            raise Failure(
                f"{command}\nexited with {result.returncode}:\n{result.stdout}{result.stderr}")


def run_python(text: str, sandbox: Sandbox) -> None:
    """A block goes on from the page's earlier ones. A build without the package only parses it."""
    sandbox.script += text
    compile(sandbox.script, "the page", "exec")
    if Path(sandbox.environment["PYTHONPATH"]).is_dir():
        result = sandbox.run(f"python3 -B -W error -c {shlex.quote(sandbox.script)}")
        if result.returncode != 0:
            raise Failure(result.stderr)


def check_abridged(shown: object, real: object, key: str) -> None:
    """Demands that each key shown is a real one, with a value of the same type."""
    if type(shown) is not type(real):
        raise Failure(f"the real report has no {key!r} of that type")
    # The keys of `memory` are the program's own.
    if isinstance(shown, dict) and isinstance(real, dict) and key != "memory":
        for inner, value in shown.items():
            check_abridged(value, real.get(inner), inner)
    elif isinstance(shown, list) and isinstance(real, list):
        for value in shown:
            check_abridged(value, real[0] if real else None, key)


def is_excerpt(excerpt: str, whole: str, language: str) -> bool:
    """Whether the lines are all there and in order. Spacing and assembly comments do not count."""
    def lines(text: str) -> Iterator[list[str]]:
        code = re.sub(r";.*", "", text) if language == "asm" else text
        return (line.split() for line in code.splitlines() if line.strip())

    rest = lines(whole)
    return all(line in rest for line in lines(excerpt))


def check_quotation(block: Block, page: str) -> None:
    named = [ROOT / path for path in re.findall(r"`([-\w]+/[-\w/.]+)`", page)]
    if not any(path.is_file() and is_excerpt(block.text, path.read_text("utf-8"), block.language)
               for path in named):
        raise Failure("it is no excerpt of a file that the page names")


def check_cmake(block: Block) -> None:
    project = CONSUMER.read_text("utf-8")
    for own, shown in CONSUMER_NAMES.items():
        project = project.replace(own, shown)
    if not is_excerpt(block.text, project, block.language):
        raise Failure(f"it is no excerpt of {CONSUMER}")


def check_block(block: Block, name: str, page: str, sandbox: Sandbox) -> None:
    language = block.language
    if language == "pto" or name in IN_UNIT_TESTS.get(language, ()):
        return
    if language == "sh":
        run_commands(block.text, sandbox)
    elif language == "python":
        run_python(block.text, sandbox)
    elif language in ("asm", "cpp"):
        check_quotation(block, page)
    elif language == "cmake":
        check_cmake(block)
    elif language == "json" and name in JSON_COMMANDS:
        report = sandbox.run(JSON_COMMANDS[name]).stdout
        check_abridged(json.loads(block.text), json.loads(report), "")
    elif language != "text" or name not in DIAGRAMS:
        raise Failure(f"nothing checks a block marked {language!r} on this page")


def man_page_examples(ptovm: Path) -> str:
    """As a page of `sh` blocks."""
    roff = subprocess.check_output([ptovm, "generate", "man"], encoding="utf-8")
    text = roff.replace("\\-", "-").replace("\\(aq", "'")
    return text.replace("\n.EX\n", "\n```sh\n").replace("\n.EE\n", "\n```\n")


def main() -> int:
    ptovm = Path(sys.argv[1]).resolve()
    paths = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    pages = [(path.name, path.read_text("utf-8")) for path in paths]
    pages.append(("ptovm.1", man_page_examples(ptovm)))
    count = failures = 0
    for name, page in pages:
        blocks = list(blocks_of(page))
        count += len(blocks)
        with tempfile.TemporaryDirectory() as folder:
            sandbox = Sandbox(Path(folder), ptovm, blocks)
            for block in blocks:
                try:
                    check_block(block, name, page, sandbox)
                except (Failure, json.JSONDecodeError) as failure:
                    print(f"{name}:{block.line}: {failure}")
                    failures += 1
    print(f"{count} blocks, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
