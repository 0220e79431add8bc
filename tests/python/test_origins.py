"""Where a NaN or an infinity is made, through each kind of instruction."""

import numpy as np
import pytest

import ptovm

ASCEND_C = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void k(__gm__ float *x, __gm__ float *z) {
  GlobalTensor<float> xs, zs; xs.SetGlobalBuffer(x); zs.SetGlobalBuffer(z);
  LocalTensor<float> a{TPosition::VECCALC, 0, 256}, b{TPosition::VECCALC, 1024, 256};
  LocalTensor<float> c{TPosition::VECCALC, 2048, 256};
  DataCopy(a, xs, 256); Duplicate(c, 0.f, 256); PipeBarrier<PIPE_ALL>();
%s
  PipeBarrier<PIPE_ALL>(); DataCopy(zs, c, 256);
}"""
TILES = """.arch a5
.sync auto
.global x, f32[1,256]
.global z, f32[1,256]
.tile %a, vec, f32[1,256]
.tile %b, vec, f32[1,256]
.tile %d, vec, f32[1,256]
tload %a, x
"""


def ones_but(values):
    x = np.ones(256, "f4")
    x[list(values)] = list(values.values())
    return x


def finding(text, x=None, **options):
    with pytest.raises(ptovm.KernelError) as caught:
        ptovm.loads(text).run({} if x is None else {"x": x}, allow="uninitialized", **options)
    return caught.value.findings[0]


@pytest.mark.parametrize("line", [
    "vreduce.sum %d, %a, per=all, count=256", "vreduce.sum %d, %a, per=repeat, count=256",
    "vreduce.sum %d, %a, per=block, count=256", "vreduce.sum %d, %a, per=pair, count=256",
    "tpairreducesum %d, %a"])
def test_a_sum_that_overflows(line):
    others = {} if "all" in line else {0: -np.inf}
    made = finding(TILES + line, ones_but({130: 3e38, 131: 3e38, **others}), trap="inf")
    assert (made.code, made.sites[0].line) == ("non-finite", 9)
    assert ptovm.loads(TILES + line).run({"x": ones_but({130: np.inf})}, trap="inf").ok


def test_another_lane_hides_nothing():
    body = "uint64_t mask[2] = {0x24, 0}; Sqrt(c, a, mask, 4, UnaryRepeatParams(1, 1, 8, 8));"
    made = finding(ASCEND_C % body, ones_but({130: np.nan, 133: -5}), trap="nan")
    assert made.message.endswith("= nan from a[133] as passed (UB byte 532) = -5.0")


@pytest.mark.parametrize("reduction", ["ReduceSum(c, a, b, 256)", "ReduceMax(c, a, b, 256, true)"])
def test_the_way_back_passes_a_reduction(reduction):
    text = ASCEND_C % f"Sqrt(a, a, 256); PipeBarrier<PIPE_V>();\n{reduction};"
    failed = finding(text, ones_but({133: -5}), compare={"z": np.zeros(256, "f4")})
    assert [site.line for site in failed.sites if site.label.startswith("makes")] == [8]


@pytest.mark.parametrize("select", [
    "tsel %d, %mask, %a, %b", "vselect %d, %mask, %a, %b, count=256"])
@pytest.mark.parametrize("bits, line", [(0, 11), (255, 12)])
def test_the_way_back_takes_the_selected_operand(select, bits, line):
    text = TILES + f""".tile %mask, vec, u8[1,32]
texpands %mask, {bits}
tlog %b, %a
tsqrt %a, %a
{select}
tstore z, %d"""
    failed = finding(text, ones_but({0: -1}), compare={"z": np.zeros(256, "f4")}, atol=9)
    assert [site.line for site in failed.sites if site.label.startswith("makes")] == [line]


@pytest.mark.parametrize("line", ["atomic.add %old, y[0], 3e38", "st_atomic y[0], 3e38"])
def test_an_atomic_that_overflows(line):
    text = f".arch a5\n.global y, f32[1] = 3e38\n.expect y[0] == 0\n{line}\ndsb.ddr"
    assert "makes inf from 3e+38 and 3e+38" in finding(text, trap="inf").message
    assert finding(text).sites[-1].label.startswith("makes inf from 3e+38")


def test_a_show_after_a_trap_adds_no_error():
    result = ptovm.loads(ASCEND_C % "Sqrt(a, a, 256);").run(
        {"x": ones_but({0: -1})}, trap="nan", show="z[3]", raise_on_error=False)
    assert [it.code for it in result.findings] == ["non-finite"]


def test_the_samples_make_no_such_value(programs):
    paths = [path for name in ("kernels", "comm") for path in programs.glob(f"{name}/*.pto")]
    assert paths and all(ptovm.load(path).run(trap="nan,inf").ok for path in paths)
