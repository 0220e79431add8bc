"""Two of the vendor's kernels, as the first steps of a decoder layer."""

from pathlib import Path

import numpy as np

import ptovm

BATCH, HIDDEN = 16, 8192


def widened(bits):
    return (bits.astype("u4") << 16).view("f4")


def random_bf16(random, shape, scale):
    return ((random.random(shape, "f4") - np.float32(0.5)) * np.float32(scale)).view("u2")[:, 1::2]


def test_rmsnorm_and_q_proj_match_numpy(shared):
    random = np.random.default_rng(3)
    x, weights = random_bf16(random, (BATCH, HIDDEN), 4), random_bf16(random, (HIDDEN, HIDDEN), 0.1)
    gain = random.uniform(0.5, 1.5, (1, HIDDEN)).astype("f4")
    norm, project = (ptovm.load(shared / f"pto-ir/cases/qwen3_{name}_a3/kernel.pto")
                     for name in ("rmsnorm", "q_proj"))

    device = ptovm.Device("a2a3")
    hidden, q = device.empty((BATCH, HIDDEN), "bf16"), device.empty((BATCH, HIDDEN), "f32")
    device.launch(norm, {"arg0": x, "arg1": hidden, "arg2": gain}, strict=True)
    device.launch(project, {"arg0": hidden, "arg1": weights, "arg2": q}, blocks=32, strict=True)

    wide, normed = widened(x), hidden.numpy().astype("f4")
    wanted = wide / np.sqrt((wide * wide).mean(axis=1, keepdims=True) + 1e-6) * gain
    np.testing.assert_allclose(normed, wanted, rtol=2 ** -7.9)
    np.testing.assert_allclose(q.numpy(), normed @ widened(weights), atol=2e-4)


def test_one_command_names_the_square_root(shared, command):
    text = (shared / "pto-ir/cases/qwen3_rmsnorm_a3/kernel.pto").read_text()
    Path("flipped.pto").write_text(text.replace("constant 9.99", "constant -9.99"))
    line = text[:text.index("pto.tsqrt")].count("\n") + 1
    np.savez("in.npz", arg0=np.full((BATCH, HIDDEN), 1e-4, "f4"), arg2=np.ones(HIDDEN, "f4"))
    np.save("wanted.npy", np.ones((BATCH, HIDDEN), "f4"))

    trapped = command("run", "flipped.pto", "--in", "in.npz", "--trap", "nan", status=1)
    assert trapped.startswith(f"flipped.pto:{line}:3: error: pto.tsqrt makes")
    compared = command("run", "flipped.pto", "--in", "in.npz", "--compare", "arg1=wanted.npy",
                       status=1)
    assert f"flipped.pto:{line}:3: note: makes" in compared
