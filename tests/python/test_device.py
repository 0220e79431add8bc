"""What one launch leaves behind reaches the next."""

import numpy as np
import pytest

import ptovm

X = np.arange(256, dtype="f4").reshape(4, 64)
FIRST_ROWS = """
.global y, f32[4,64]
.tile %t, vec, f32[2,64]
    texpands %t, 1
    set_flag v, mte3, 0
    wait_flag v, mte3, 0
    tstore y[0, 0], %t
"""


def codes(result):
    return [finding.code for finding in result.findings]


def test_languages_share_gm(programs):
    device = ptovm.Device()
    middle, out = device.empty((4, 64), "f32"), device.tensor(np.zeros(256, "f4"))
    device.launch(ptovm.load(programs / "first/add.pto"), {"x": X, "z": middle})
    result = device.launch(ptovm.load(programs / "first/add.cpp"),
                           {"x": middle, "y": middle, "z": out})
    np.testing.assert_array_equal(out.numpy(), 2 * X.ravel() + 1)
    np.testing.assert_array_equal(result["z"], out)


def test_a_launch_in_place_keeps_every_name(programs):
    device = ptovm.Device()
    both = device.tensor(X)
    result = device.launch(ptovm.load(programs / "first/add.cpp"),
                           {"x": both, "y": X, "z": both}, compare={"z": X + X}, show="z[0, 1]")
    np.testing.assert_array_equal(result["z"], both.numpy())
    assert result.memory == {"z[0, 1]": [2]}


def test_a_kernel_takes_the_card_of_the_device():
    device = ptovm.Device("910B4")
    assert device.profile(ptovm.loads(FIRST_ROWS), blocks=1).card == "910B4"
    with pytest.raises(ptovm.InputError, match="is for 910B1, but the device is 910B4"):
        device.launch(ptovm.loads(".card 910B1" + FIRST_ROWS))


def test_a_tensor_is_a_copy():
    x = X.copy()
    tensor = ptovm.Device().tensor(x)
    x[:] = 0
    tensor.numpy()[:] = 0
    np.testing.assert_array_equal(tensor.numpy(), X)


def test_unwritten_rows_are_followed(programs):
    device, add = ptovm.Device(), ptovm.load(programs / "first/add.pto")
    half = device.empty((4, 64), np.float32)
    assert codes(device.launch(ptovm.loads(FIRST_ROWS), {"y": half})) == []
    assert "uninitialized" in codes(device.launch(add, {"x": half}, raise_on_error=False))
    half.write(X)
    assert codes(device.launch(add, {"x": half})) == []


def test_a_signal_that_nobody_has_cleared():
    kernel = ptovm.loads(".blocks 2\n.global s, i32[1]\nbne %block, 0, wait\n"
                         "tnotify.set s[0], 1\nwait: twait.eq s[0], 1\n")
    device = ptovm.Device()
    with pytest.warns(ptovm.KernelWarning, match="to reproduce: this launch"):
        [finding] = device.launch(kernel, {"s": device.empty(1, "i32")}).findings
    with pytest.warns(ptovm.KernelWarning, match="uninitialized"):
        device.launch(kernel, {"s": device.empty(1, "i32")}, replay=finding.replay)
    assert not device.launch(kernel, {"s": device.tensor(np.zeros(1, "i4"))}).findings


def test_a_flag_that_is_left_set_reaches_the_next_launch(programs):
    device = ptovm.Device()
    first = device.launch(ptovm.loads("set_flag mte2, v, 0"), raise_on_error=False)
    second = device.launch(ptovm.load(programs / "first/add.pto"), raise_on_error=False)
    assert not first.ok and not second.ok
    assert ptovm.Device().launch(ptovm.load(programs / "first/add.pto")).ok


def test_the_atomic_mode_lasts():
    device = ptovm.Device()
    y = device.tensor(X)
    device.launch(ptovm.loads("set_atomic_add"), raise_on_error=False)
    device.launch(ptovm.loads(FIRST_ROWS), {"y": y}, raise_on_error=False)
    np.testing.assert_array_equal(y.numpy()[:2], X[:2] + 1)


def test_a_launch_that_stops_changes_nothing():
    device = ptovm.Device()
    y = device.tensor(X)
    with pytest.raises(ptovm.KernelError, match="deadlock"):
        device.launch(ptovm.loads(FIRST_ROWS + "wait_flag v, s, 1"), {"y": y})
    np.testing.assert_array_equal(y.numpy(), X)


def test_each_rank_has_a_copy():
    device = ptovm.Device(ranks=2)
    y = device.tensor(np.zeros(2, "i4"))
    y.write(np.array([5, 5], "i4"), rank=1)
    device.launch(ptovm.loads(".global y, i32[2]\nstgm y[0], %rank"), {"y": y})
    assert (list(y.numpy()), list(y.numpy(rank=1))) == ([0, 0], [1, 5])


def test_a_type_that_numpy_lacks(copier):
    device = ptovm.Device("950")
    x, y = device.tensor(X, "bf16"), device.empty((4, 64), "bfloat16")
    device.launch(ptovm.loads(copier("bf16")), {"x": x, "y": y})
    np.testing.assert_array_equal(y.numpy().astype("f4"), X)


@pytest.mark.parametrize("call, message", [
    (lambda device, k: device.launch(k, {"y": ptovm.Device().tensor(X)}), "another device"),
    (lambda device, k: device.launch(k, {"y": device.tensor(X.astype("i4"))}), "int32 .* f32"),
    (lambda device, k: device.launch(k, arch="a5"), "is for a5, but the device is a2a3"),
    (lambda device, k: device.launch(k, ranks=2), "2 ranks, but the device has 1"),
    (lambda device, k: k.run({"y": device.tensor(X)}), "launch"),
    (lambda device, k: device.tensor(X).write(X[:2]), r"\(2, 64\), but the tensor is f32\[4,64\]"),
    (lambda device, k: device.tensor(X).numpy(1), "rank"),
    (lambda device, k: device.empty((1 << 40, 1 << 40), "f32"), "an extent"),
    (lambda device, k: device.empty(4, "f33"), "no type f33"),
    (lambda device, k: ptovm.Device("a7"), "expected one of"),
    (lambda device, k: ptovm.Device(ranks=0), "ranks")])
def test_bad_input(call, message):
    with pytest.raises(ptovm.InputError, match=message):
        call(ptovm.Device("a2a3"), ptovm.loads(FIRST_ROWS))
