"""Arrays come back in the type, shape and order in which they went in."""

import pickle
import tracemalloc

import numpy as np
import pytest

import ptovm

VALUES = np.arange(256).reshape(4, 64) % 7


@pytest.mark.parametrize("kind, dtype", [
    ("i8", "i1"), ("u8", "u1"), ("i16", "i2"), ("u16", "u2"), ("i32", "i4"), ("u32", "u4"),
    ("i64", "i8"), ("f16", "f2"), ("f32", "f4"), ("f32", ">f4"), ("bf16", "u2"), ("bf16", "f4"),
    ("e4m3", "f4"), ("e4m3", "u1")])
@pytest.mark.parametrize("order", "CF")
def test_numpy_types_come_back(copier, kind, dtype, order):
    x = VALUES.astype(dtype, order=order)
    y = ptovm.loads(copier(kind)).run({"x": x, "y": np.zeros_like(x)})["y"]
    assert (y.dtype, np.isfortran(y)) == (x.dtype, order == "F")
    np.testing.assert_array_equal(y, x)


def test_views_are_read_by_their_strides(copier):
    kernel = ptovm.loads(copier("f32"))
    whole = np.arange(2048, dtype="f4").reshape(8, 256)
    unaligned = np.frombuffer(b"\0" + whole.tobytes(), "f4", 256, offset=1).reshape(4, 64)
    for x in (whole[::2, ::4], whole[:3:-1, 63::-1], np.broadcast_to(whole[0, :64], (4, 64)),
              unaligned):
        np.testing.assert_array_equal(kernel.run({"x": x})["y"], x)


def test_float32_is_rounded_to_nearest_even(copier):
    x = np.full((4, 64), 1 + 3 / 256, "f4")
    assert ptovm.loads(copier("bf16")).run({"x": x, "y": x})["y"][0, 0] == 1 + 4 / 256


@pytest.mark.parametrize("kind, name", [
    ("bf16", "bfloat16"), ("e4m3", "float8_e4m3fn"), ("e5m2", "float8_e5m2"),
    ("e2m1", "float4_e2m1fn")])
def test_ml_dtypes_come_back(copier, kind, name):
    dtype = getattr(pytest.importorskip("ml_dtypes"), name)
    x = (VALUES - 3).astype("f4").astype(dtype, order="F")
    kernel = ptovm.loads(copier(kind))
    for result in (kernel.run({"x": x}), kernel.run({"x": x.astype("f4"), "y": np.zeros_like(x)})):
        assert result["y"].dtype == dtype
        np.testing.assert_array_equal(result["y"].astype("f4"), VALUES - 3)


def test_ml_dtypes_of_one_width_are_told_apart(copier):
    x = VALUES.astype("f4").astype(pytest.importorskip("ml_dtypes").float8_e5m2)
    with pytest.raises(ptovm.InputError, match=r"float8_e5m2 .* e4m3\[4,64\]"):
        ptovm.loads(copier("e4m3")).run({"x": x})


@pytest.mark.parametrize("kind, name", [
    ("f32", "float32"), ("f16", "float16"), ("bf16", "bfloat16"), ("bf16", "float32"),
    ("i8", "int8")])
def test_torch_tensors_come_back(copier, kind, name):
    torch = pytest.importorskip("torch")
    x = torch.from_numpy(VALUES.T.copy()).to(getattr(torch, name)).T
    x.requires_grad_(x.is_floating_point())
    kernel = ptovm.loads(copier(kind))
    y = kernel.run({"x": x, "y": torch.zeros_like(x)})["y"]
    assert y.dtype == x.dtype and torch.equal(y, x)
    assert torch.equal(kernel.run({"x": x})["y"].to(x.dtype), x)
    on_device = ptovm.Device().tensor(x)
    assert torch.equal(on_device.read(), x)
    np.testing.assert_array_equal(on_device.numpy().astype("f4"), VALUES)


def test_a_structure_fills_a_pointer_to_a_struct():
    kernel = ptovm.loads("""
#include <pto/pto-inst.hpp>
struct Tiling { int rows; float scale; };
__global__ AICORE void scale(__gm__ Tiling *tiling, __gm__ float *y) {
  y[0] = tiling->rows * tiling->scale;
}""")
    tiling = np.array([(6, 0.5)], [("rows", "i4"), ("scale", "f4")])
    result = kernel.run({"tiling": tiling, "y": np.zeros((), "f4")})
    assert result["y"].shape == () and result["y"] == 3
    assert result["tiling"] == tiling


@pytest.mark.parametrize("x, message", [
    (VALUES.astype("f8"), r"float64 of shape \(4, 64\), but x is f32\[4,64\]"),
    (np.zeros((4, 63), "f4"), r"float32 of shape \(4, 63\), but x is f32\[4,64\]"),
    (np.zeros(0, "f4"), r"shape \(0,\), but x is f32\[4,64\]"),
    (np.array([None]), "x must be an array of numbers, but it holds object"),
    (object(), "x must be an array of numbers, but it is a"),
    (3, "x is a tensor")])
def test_a_wrong_array_names_both_sides(copier, x, message):
    with pytest.raises(ptovm.InputError, match=message):
        ptovm.loads(copier("f32")).run({"x": x})


@pytest.mark.parametrize("count", [100000, 1000000])
def test_results_and_the_callers_arrays_are_apart(count):
    kernel = ptovm.loads(f".global x, i32[{count}]\n.global y, i32[1]\nstgm x[0], 7")
    x, y = np.ones(count, "i4"), np.ones(1, "i4")
    result = kernel.run({"x": x, "y": y})
    assert x[0] == 1
    x[:] = y[:] = 2
    assert (result["x"][0], result["x"][-1], result["y"][0]) == (7, 1, 1)
    assert pickle.loads(pickle.dumps(result))["x"][0] == 7


def test_a_result_outlives_the_storage_of_a_torch_tensor():
    x = pytest.importorskip("torch").ones(1 << 22)
    result = ptovm.loads(".global x, f32[4194304]\nhalt").run({"x": x})
    x.share_memory_()
    assert result["x"].sum() == 1 << 22


def test_an_input_is_not_copied():
    kernel = ptovm.loads(".global x, i32[4000000]\n.global y, i32[1]\n"
                         "ldgm %v, x[3999999]\nstgm y[0], %v")
    x = np.arange(4000000, dtype="i4")
    tracemalloc.start()
    assert kernel.run({"x": x})["y"][0] == 3999999
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 10


def test_ranks_have_their_own_arrays():
    kernel = ptovm.loads(".ranks 2\n.global x, i32[1]\nldgm %v, x[0]\nadd %v, %v, 1\nstgm x[0], %v")
    result = kernel.run({"x": np.array([10], "i4"), "x@1": np.array([20], "i4")})
    assert (result["x"], result["x@1"]) == (11, 21)
    with pytest.raises(KeyError, match="ranks 0 to 1"):
        result["x@2"]
