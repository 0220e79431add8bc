"""Tests of kernels as a team would write them: a layer of two, held against NumPy.

    PYTHONPATH=build/python pytest programs/python               both pass
    PYTHONPATH=build/python pytest programs/python --runxfail    shows how a race fails a test
"""

from pathlib import Path

import numpy as np
import pytest

import ptovm

PROGRAMS = Path(__file__).parent.parent
ROWS, HIDDEN, OUTPUTS = 32, 256, 64


def test_norm_and_projection_match_numpy() -> None:
    random = np.random.default_rng(1)
    x = random.normal(size=(ROWS, HIDDEN)).astype(np.float16)
    gain = random.uniform(0.5, 1.5, HIDDEN).astype(np.float32)
    weights = random.normal(size=(HIDDEN, OUTPUTS)).astype(np.float16)

    norm = ptovm.load(PROGRAMS / "kernels/rms_norm.pto", defines={"ROWS": ROWS, "COLS": HIDDEN})
    project = ptovm.load(PROGRAMS / "cpp/gemm.cpp")

    # The tensors start unwritten, so a row that the first kernel missed would be reported.
    device = ptovm.Device(arch="a2a3")
    hidden = device.empty((ROWS, HIDDEN), np.float16)
    out = device.empty((ROWS, OUTPUTS), np.float32)
    device.launch(norm, {"x": x, "weight": gain, "y": hidden}, strict=True)
    size = {"m": ROWS, "n": OUTPUTS, "k": HIDDEN}
    device.launch(project, {"a": hidden, "b": weights, "c": out, "size": size}, blocks=2,
                  strict=True)

    wide = x.astype(np.float64)
    normed = wide / np.sqrt((wide * wide).mean(axis=1, keepdims=True) + 1e-6) * gain
    np.testing.assert_allclose(hidden.numpy(), normed, rtol=1e-3, atol=1e-6)
    np.testing.assert_allclose(out.numpy(), normed @ weights, atol=0.02)


@pytest.mark.xfail(raises=ptovm.KernelError, strict=True, reason="the kernel lacks a flag")
def test_add_without_its_flag() -> None:
    """The numbers would be right, as on most runs of a card. The test fails all the same."""
    add = ptovm.load(PROGRAMS / "first/add.cpp", defines={"SYNC": 0})
    x = np.arange(256, dtype=np.float32)
    np.testing.assert_array_equal(add.run({"x": x, "y": x})["z"].ravel(), x + x)
