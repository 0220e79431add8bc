import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def programs():
    return ROOT / "programs"


@pytest.fixture
def shared():
    if not (ROOT.parent / "shared").is_dir():
        pytest.skip("../shared is absent")
    return ROOT.parent / "shared"


@pytest.fixture
def command():
    """Runs `ptovm`, holds it to an exit status, and returns all that it printed."""
    def run(*words, status=0, stdin=None):
        done = subprocess.run([os.environ.get("PTOVM", ROOT / "build/bin/ptovm"), *map(str, words)],
                              input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, timeout=120)
        assert done.returncode == status, done.stdout
        return done.stdout
    return run


@pytest.fixture
def copier():
    """The text of a program that copies `x` to `y`, both of 4 x 64 elements."""
    return lambda kind: f"""
.arch a5
.global x, {kind}[4,64]
.global y, {kind}[4,64]
.tile %t, vec, {kind}[4,64]
    tload %t, x
    set_flag mte2, mte3, 0
    wait_flag mte2, mte3, 0
    tstore y, %t
"""
