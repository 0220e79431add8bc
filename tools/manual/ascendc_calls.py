#!/usr/bin/python3
"""Writes the manual's table of the Ascend C calls, from what Clang reads in ptovm's headers.

Usage: ascendc_calls.py PAGE
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

INCLUDE = Path(__file__).resolve().parents[2] / "stdlib" / "include"
HEADERS = ["local_tensor", "global_tensor", "queues", "pipe", "events", "cores",
           "cache", "copy", "copy_pad", "copy_layout", "lanes", "arithmetic", "cast", "select",
           "reduce", "rearrange", "sort", "load_data", "load_image", "mmad", "fixpipe", "scalar",
           "debug", "tiling", "tensor_list", "basics"]
INTRODUCTION = """# Ascend C calls

These are the calls of `kernel_operator.h` that [run on ptovm](ascendc.md). Any other is refused
by name. A form shows the parameters in order, and the type of a struct. A `mask` is a number of
lanes or an array of bits. The forms marked *a5* need `--arch a5`. `printf`, `GetTPipePtr`,
`GetSysWorkSpacePtr`, the operators of `LocalTensor` and the macros for tiling run too.

This page is generated from the headers by `tools/manual/ascendc_calls.py`.
"""

Node = dict[str, Any]


@dataclass
class Call:
    header: str
    name: str
    forms: list[str] = field(default_factory=list)


def declarations() -> Iterator[Node]:
    """Clang prints one JSON object for each block of the namespace."""
    text = subprocess.run(
        ["clang++-19", "-std=gnu++17", "-w", "-fsyntax-only", "-D__NPU_ARCH__=3510", "-xc++",
         "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=AscendC",
         str(INCLUDE / "kernel_operator.h")], capture_output=True, text=True, check=True).stdout
    yield from json.loads("[" + text.replace("\n}\n{\n", "\n},\n{\n") + "]")


def needs_a5(node: Node) -> bool:
    return node.get("referencedDecl", {}).get("name") == "onlyOnA5" or any(
        needs_a5(part) for part in node.get("inner", []))


def form_of(function: Node) -> str:
    words = []
    for part in function.get("inner", []):
        if part["kind"] != "ParmVarDecl":
            continue
        kind = part["type"]["qualType"].removeprefix("const ").split("<")[0].strip(" &*")
        if kind.endswith("Tensor") and function["name"].startswith(("DataC", "Load", "Fixpipe")):
            words.append(f"{kind.removesuffix('Tensor').lower()} {part['name']}")
        elif "Params" in kind.removeprefix("Params") or kind.endswith("Info"):
            words.append(kind)
        else:
            words.append(part["name"])
    return f"`({', '.join(words)})`" + (" *a5*" if needs_a5(function) else "")


def functions_in(scope: Node, prefix: str) -> Iterator[tuple[str, Node]]:
    is_public = scope.get("tagUsed") != "class"
    for node in scope.get("inner", []):
        if node["kind"] == "AccessSpecDecl":
            is_public = node["access"] == "public"
        if node["kind"] in ("FunctionTemplateDecl", "ClassTemplateDecl"):
            node = next(part for part in node["inner"] if "Template" not in part["kind"])
        if not is_public or node.get("isImplicit"):
            continue
        if node["kind"] == "CXXRecordDecl" and "name" in node:
            yield from functions_in(node, f"{node['name']}::")
        elif node["kind"] in ("FunctionDecl", "CXXMethodDecl") and node["name"][0].isupper():
            yield prefix + node["name"], node


def calls() -> list[Call]:
    found: dict[tuple[str, str], Call] = {}
    for block in declarations():
        header = Path(block["loc"]["file"]).stem
        for name, function in functions_in(block, ""):
            call = found.setdefault((header, name), Call(header, name))
            if form_of(function) not in call.forms:
                call.forms.append(form_of(function))
    return sorted(found.values(), key=lambda call: (HEADERS.index(call.header), call.name))


def page(listed: list[Call]) -> str:
    text = INTRODUCTION
    for header in dict.fromkeys(call.header for call in listed):
        summary = (INCLUDE / "ptovm" / "ascendc" / f"{header}.h").read_text("utf-8")
        text += f"\n## {summary.removeprefix('// ').split('.')[0]}\n\n| Call | Forms |\n|---|---|\n"
        text += "".join(f"| `{call.name}` | {'<br>'.join(call.forms)} |\n"
                        for call in listed if call.header == header)
    return text


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(calls()), "utf-8")
