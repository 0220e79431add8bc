"""Each command is a method, and each option a keyword."""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import ptovm

X = np.arange(256, dtype="f4").reshape(4, 64)
ENDLESS = 'print "running"\nmov %i, 0\nagain:\nadd %i, %i, 1\njmp again'


def test_keywords_and_scalars_reach_a_cxx_kernel(programs):
    x = np.linspace(0, 1, 5000, dtype="f4")
    result = ptovm.load(programs / "cpp/axpy.cpp").run(
        {"x": x, "y": x, "z": np.zeros_like(x), "n": np.int64(5000), "alpha": np.float32(2)},
        blocks=2, compare={"z": 2 * x + x}, rtol={"z": 1e-6}, show=["z[4999]"], max_steps=1e6,
        out={"z": Path("z.npy")}, stats=True, seed=None)
    assert result.ok and result.memory == {"z[4999]": [3]} and "pipes" in result.stats
    np.testing.assert_array_equal(np.load("z.npy"), result["z"])


def test_parameters(programs):
    add = ptovm.load(programs / "first/add.cpp")
    assert [(it.name, it.dtype, it.shape, it.read, it.written) for it in add.parameters] == [
        ("x", np.float32, (4, 64), True, False), ("y", np.float32, (4, 64), True, False),
        ("z", np.float32, (4, 64), False, True)]
    axpy = {it.name: it for it in ptovm.load(programs / "cpp/axpy.cpp").parameters}
    assert (axpy["x"].shape, axpy["n"].shape, axpy["n"].is_tensor) == (None, (), False)


def test_an_error_prints_as_on_the_command_line(programs, command):
    path = programs / "first/add.pto"
    kernel = ptovm.load(path, defines={"SYNC": 0})
    with pytest.raises(ptovm.KernelError) as caught:
        kernel.run()
    assert f"{caught.value}\n" == command("run", path, "-DSYNC=0", status=1)
    assert caught.value.result.json == json.loads(
        command("run", path, "-DSYNC=0", "--json", status=1))
    [finding] = caught.value.findings
    assert (finding.code, finding.severity) == ("pipe-race", "error")
    assert [(site.line, site.pipe) for site in finding.sites] == [(20, "mte3"), (15, "v")]
    assert not kernel.run(raise_on_error=False).ok
    assert kernel.run(defines={"SYNC": 1}).ok and kernel.run(no_check=True).ok


def test_a_limit_is_no_success():
    with pytest.raises(ptovm.KernelError) as caught:
        ptovm.loads(ENDLESS).run(max_steps=1000)
    assert caught.value.result.status == "limit"


def test_warnings_and_assumptions_are_told(programs):
    with pytest.warns(ptovm.KernelWarning, match=r"\[input\]"):
        result = ptovm.load(programs / "first/add.cpp").run({"x": X})
    assert [it.kind for it in result.assumed] == ["zero-input"]


def test_prints_reach_sys_stdout(capsys):
    assert ptovm.loads('print "größe"').run().output == capsys.readouterr().out == "größe\n"


@pytest.mark.parametrize("call, message", [
    (lambda add: ptovm.load("absent.pto"), "cannot read 'absent.pto'"),
    (lambda add: ptovm.loads("tadd %a"), "<text>:1:"),
    (lambda add: ptovm.loads("", arch="a7"), "--arch: expected one of"),
    (lambda add: add.run(block=2), "did you mean 'blocks'"),
    (lambda add: add.run(blocks=0), "--blocks: expected a whole number"),
    (lambda add: add.run(strict="no"), "strict takes True or False"),
    (lambda add: add.run({"w": X}), "no tensor 'w'"),
    (lambda add: add.run([X]), "a dict by their names"),
    (lambda add: add.run(compare=X), "a dict by their names"),
    (lambda add: add.run(timeline=True), "timeline takes a value"),
    (lambda add: add.fix(seed=1), "fix has no option 'seed'")])
def test_bad_input(programs, call, message):
    with pytest.raises(ptovm.InputError, match=message):
        call(ptovm.load(programs / "first/add.pto"))


def test_a_kernel_keeps_its_includes_in_another_folder():
    Path("value.pto").write_text(".equ VALUE = 5\n")
    Path("k.pto").write_text('.include "value.pto"\n.global y, i32[1]\nstgm y[0], VALUE\n')
    kernel = ptovm.load("k.pto")
    os.chdir("/")
    assert kernel.run(ranks=2)["y@1"] == 5


def test_explore_lists_outcomes_that_run_repeats():
    kernel = ptovm.loads(".blocks 2\n.global y, i32[1]\nstgm.bypass y[0], %block")
    found = kernel.explore(raise_on_error=False)
    assert found.complete and sorted(it.memory["y"] for it in found.outcomes) == [[0], [1]]
    for outcome in found.outcomes:
        assert list(kernel.run(replay=outcome.replay, no_check=True)["y"]) == outcome.memory["y"]


def test_a_profile_shows_its_timeline(programs, command):
    path = programs / "first/add.pto"
    profile = ptovm.load(path).profile()
    assert profile.cycles == json.loads(command("profile", path, "--json"))["cycles"]
    command("run", path, "--timeline", "t.svg")
    assert profile._repr_svg_() == Path("t.svg").read_text()
    assert ElementTree.fromstring(profile._repr_html_())[0].tag.endswith("svg")
    assert sorted(os.listdir()) == ["t.svg"]


def test_fix_and_trim_give_programs_that_load(programs):
    arrays = {"x": X, "y": X}
    racy = (programs / "first/add.cpp").read_text().replace("#if SYNC", "#if 0")
    fixed = ptovm.loads(racy).fix(arrays)
    assert fixed.inserted == 2 and "+  set_flag(PIPE_V, PIPE_MTE3" in fixed.diff
    np.testing.assert_array_equal(ptovm.loads(fixed.text).run(arrays)["z"], X + X)

    slow = fixed.text.replace("  TLOAD(b", "  pipe_barrier(PIPE_ALL);\n  TLOAD(b")
    trimmed = ptovm.loads(slow).trim(arrays, output="fast.cpp")
    assert trimmed.cycles_after < trimmed.cycles_before
    assert Path("fast.cpp").read_text() == trimmed.text == fixed.text


def test_threads_share_a_kernel(programs):
    add = ptovm.load(programs / "first/add.pto")
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda k: add.run({"x": X + k, "y": X})["z"][0, 1], range(64)))
    assert sums == [k + 2 for k in range(64)]


@pytest.mark.parametrize("method", ["run", "profile", "explore", "fix", "trim"])
def test_ctrl_c_stops_it(method):
    """The timer can only fire if the GIL is released."""
    kernel = ptovm.loads(ENDLESS)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(kernel, method)(max_steps=1e18)
    signal.signal(signal.SIGINT, earlier)


def test_python_exits_while_a_daemon_thread_runs():
    script = f"""
import threading, time, ptovm
def repeat():
    while True:
        ptovm.loads("halt").run()
for work in (repeat, lambda: ptovm.loads({ENDLESS!r}).run(max_steps=1e18)):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_command_to_repeat_names_a_file_for_each_array(programs):
    found = ptovm.load(programs / "first/add.pto").explore({"x": X}, runs=1)
    assert "add.pto --in x=x.npy --seed 1" in str(found)


def test_a_struct_by_value_takes_a_record(programs):
    size = np.array((32, 32, 64), [(name, "i4") for name in "mnk"])
    ones = np.ones((32, 64), "f2")
    result = ptovm.load(programs / "cpp/gemm.cpp").run({"a": ones, "b": ones.T, "size": size})
    assert result["c"].size == 1024 and (result["c"] == 64).all()


def test_the_example_shows_a_race(programs):
    done = subprocess.run([sys.executable, "-m", "pytest", "--runxfail", programs / "python"],
                          capture_output=True, text=True)
    assert "1 failed, 1 passed" in done.stdout
    assert "add.cpp:26:3: error: PIPE_V writes sum" in done.stdout
