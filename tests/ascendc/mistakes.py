"""Each mistake is named in Ascend C's words, at its line. mistakes.py PTOVM [TEST...]

A kernel's line that ends in `// <-` is where the finding must point.
"""
import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

PTOVM = os.path.abspath(sys.argv.pop(1))
KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(GM_ADDR data, uint32_t n) {{
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer((__gm__ float *)data);
  {body}
}}
"""
QUEUE = """TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, 1, 256);
  LocalTensor<float> x = queue.AllocTensor<float>();
  DataCopy(x, gm, 64);
"""
TENSORS = """LocalTensor<float> x(TPosition::VECIN, 0, 64), wide(TPosition::VECCALC, 256, 32768);
  Duplicate(x, 1, 64);
  Duplicate(wide, 1, 32768);
  PipeBarrier<PIPE_ALL>();
"""


class Mistakes(unittest.TestCase):
    def findings(self, source, *options):
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "k.cpp").write_text(source)
            done = subprocess.run([PTOVM, "run", "k.cpp", "--json", "--allow", "input", *options],
                                  cwd=folder, capture_output=True, text=True, check=False)
        return done.returncode, json.loads(done.stdout)["findings"]

    def reports(self, body, code, *parts, n=0, status=1, options=()):
        source = KERNEL.format(body=body)
        line = next(number for number, text in enumerate(source.splitlines(), 1) if "// <-" in text)
        got, findings = self.findings(source, "--arg", f"n={n}", *options)
        self.assertEqual(got, status, findings)
        texts = [f"{finding['message']}\n{finding.get('help')}" for finding in findings
                 if finding["code"] == code and line in (site["line"] for site in finding["sites"])]
        self.assertTrue(texts, findings)
        for part in parts:
            self.assertIn(part, texts[0])

    def passes(self, body, n=0, options=()):
        self.assertEqual(self.findings(KERNEL.format(body=body), "--arg", f"n={n}", *options),
                         (0, []))

    def test_a_length_that_is_no_multiple_of_32_bytes(self):
        load = TENSORS + "DataCopy(x, gm, n); // <-"
        self.reports(load, "device-differs", "DataCopy of 13 elements is 52 bytes", "only 32",
                     "DataCopyPad", n=13)
        self.passes(load, n=16)
        self.reports(TENSORS + "DataCopy(gm, x, 3); // <-", "device-differs", "copies only 0")

    def test_an_access_past_a_tensor(self):
        for call in ("DataCopy(x, gm, n)", "DataCopy(gm, x[8], n - 8)", "Add(wide, wide, x, n)",
                     "Abs(x, wide, 64, 2, {1, 1, 8, 8})", "x.GetValue(n)", "x(n) = 1"):
            with self.subTest(call):
                self.reports(TENSORS + call + "; // <-", "out-of-bounds", "LocalTensor x", n=72)

    def test_an_access_outside_the_buffer_that_a_tensor_was_given(self):
        self.reports(TENSORS + "Duplicate(wide[-8], 1, 8); // <-", "out-of-bounds",
                     "32 bytes before the LocalTensor wide")
        self.passes(TENSORS + "Duplicate(wide[16][-8], 1, 8);")
        self.reports(QUEUE + "x.SetSize(n);\nDataCopy(x[64], gm, 8); // <-", "out-of-bounds", n=72)
        lists = TENSORS + """LocalTensor<float> to[16], from[16];
          for (int i = 0; i < 16; ++i)
            to[i] = wide[n + 8 * i], from[i] = wide[8 * i];
          TransDataTo5HD(to, from, {false, false, 2, 16, 16}); // <-"""
        self.reports(lists, "out-of-bounds", "past the end", n=32768 - 248)
        self.passes(lists, n=32768 - 256)

    def test_a_workspace_is_overwritten(self):
        self.reports(TENSORS + "SyncAll(gm.ReinterpretCast<int32_t>(), "
                     "x.ReinterpretCast<int32_t>()[56]); // <-", "out-of-bounds",
                     options=["--blocks", "2"])

    def test_a_tensor_in_the_wrong_queue_or_pipe(self):
        self.reports(QUEUE + "TQue<TPosition::VECOUT, 1> other;\nother.EnQue(x); // <-",
                     "bad-operand", "queue of another kind")
        self.reports(QUEUE + "TPipe second; // <-", "device-differs", "another TPipe")

    def test_a_tensor_without_a_buffer(self):
        self.reports(TENSORS + "GlobalTensor<float> unset;\nDataCopy(x, unset, 8); // <-",
                     "bad-operand", "GlobalTensor unset", "SetGlobalBuffer")
        self.reports("LocalTensor<float> x;\nDuplicate(x, 1, 8); // <-", "bad-operand",
                     "x does not lie in UB")
        self.reports("TBuf<> scratch;\nDuplicate(scratch.Get<float>(), 1, 8); // <-", "bad-operand",
                     "TBuf scratch", "InitBuffer")
        self.reports("TQue<TPosition::VECIN, 1> queue;\n"
                     "DataCopy(queue.AllocTensor<float>(), gm, 8); // <-", "bad-operand",
                     "queue has no buffers")

    def test_a_use_after_free_tensor(self):
        taken = QUEUE + "queue.EnQue(x);\nx = queue.DeQue<float>();\nqueue.FreeTensor(x);\n"
        self.reports(taken + "Abs(x, x, 64); // <-", "bad-operand", "x is used after FreeTensor")
        self.reports(taken + "queue.FreeTensor(x); // <-", "flag-misuse", "a second time")

    def test_a_use_without_deque(self):
        self.reports(QUEUE + "queue.EnQue(x);\nAbs(x, x, 64); // <-", "bad-operand",
                     "x is used after EnQue without DeQue")
        self.reports(QUEUE + "queue.EnQue(x);\nqueue.FreeTensor(x); // <-", "flag-misuse",
                     "without DeQue")
        self.reports(QUEUE + "queue.EnQue(x);\n} // <-\nvoid unused() {", "flag-misuse",
                     "each EnQue needs a DeQue")
        self.reports(QUEUE + "Abs(x, x, 64); // <-", "pipe-race", "HardEvent::MTE2_V")

    def test_the_producer_may_read_what_it_has_enqueued(self):
        self.passes("""TPipe pipe;
          TQue<TPosition::VECOUT, 1> queue;
          pipe.InitBuffer(queue, 1, 32);
          LocalTensor<float> x = queue.AllocTensor<float>(), other(TPosition::VECCALC, 64, 8);
          Duplicate(x, 1, 8);
          queue.EnQue(x);
          Abs(other, x, 8);
          DataCopy(gm, queue.DeQue<float>(), 8);
          queue.FreeTensor(x);""")

    def test_a_queue_that_runs_dry_or_full(self):
        self.reports(QUEUE + "queue.AllocTensor<float>(); // <-", "deadlock", "queue has run dry",
                     "FreeTensor")
        self.reports(QUEUE + "queue.DeQue<float>(); // <-", "flag-misuse", "queue has run dry",
                     "EnQue")
        self.reports(QUEUE.replace("1, 256", "2, 256") + """queue.EnQue(x);
          queue.EnQue(queue.AllocTensor<float>()); // <-""", "flag-misuse", "is full")

    def test_buffers_beyond_ub(self):
        two = QUEUE + "TBuf<> rest;\npipe.InitBuffer(rest, n); // <-\nqueue.FreeTensor(x);"
        self.reports(two, "out-of-bounds", "196640 bytes of UB, which has 196608", n=196353)
        self.passes(two, n=196352)
        self.reports(TENSORS + "LocalMemAllocator<> ub;\nub.Alloc<float>(n); // <-",
                     "out-of-bounds", "bytes of UB", n=50000)

    def test_a_number_too_wide_for_its_field(self):
        repeated = TENSORS + "Abs(wide, wide, 64, n, {1, 1, 8, 8}); // <-"
        self.reports(repeated, "device-differs", "repeatTime is 300", "would use 44", n=300)
        self.passes(repeated, n=255)
        self.reports(TENSORS + "Add(x, x, wide, 8, 2, {1, 1, 1, 1, 1, n}); // <-", "device-differs",
                     "src1RepStride is 256", n=256)
        self.passes(TENSORS + "Add(x, x, wide, 8, 1, {1, 1, 1, 1, 1, n});", n=256)
        self.reports(TENSORS + "DataCopy(x, gm, DataCopyParams(2, 1, n, 0)); // <-",
                     "device-differs", "srcStride is 70000", n=70000)
        self.reports(TENSORS + "Abs(wide, wide, n, 1, {}); // <-", "device-differs",
                     "the mask is 128", n=128)
        counted = TENSORS + "SetMaskCount();\n{}Abs(x, x, 5, 1, {{}}); // <-"
        self.reports(counted.format(""), "device-differs", "after SetMaskCount")
        self.passes(counted.format("set_mask_norm();\n"))

    def test_an_event_id_that_is_not_free(self):
        flag = "SetFlag<HardEvent::MTE2_V>({0}); // <-\nWaitFlag<HardEvent::MTE2_V>({0});\n"
        self.reports(TENSORS + flag.format(7), "flag-misuse", "reserved")
        queued = QUEUE + "queue.EnQue(x);\n{}queue.FreeTensor(queue.DeQue<float>());"
        self.reports(queued.format(flag.format(0)), "flag-misuse")
        self.passes(queued.format(flag.format(1)))

    def test_the_compiler_orders_only_tensors_against_the_scalar_unit(self):
        load = "LocalTensor<float> x(TPosition::VECIN, 0, 8);\nDataCopy(x, gm, 8);\n"
        self.passes(load + "x.SetValue(1, x.GetValue(0));")
        self.reports(load + "assert(*(__ubuf__ float *)x.GetPhyAddr() == 0); // <-", "pipe-race")
        self.reports(load + "assert(x.GetValue(0) == 0); // <-", "pipe-race", "--sync ascendc",
                     options=["--sync", "manual"])

    def test_a_missing_cache_operation(self):
        clean = "DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(gm);\n"
        handed = ("if (GetBlockIdx() == 0) {{\ngm.SetValue(0, 1); // <-\n{}"
                  "DataSyncBarrier<MemDsbT::DDR>();\n}}\nSyncAll();\n"
                  "if (GetBlockIdx() == 1)\nassert(gm.GetValue(0) >= 0);")
        self.reports(handed.format(""), "unflushed-write",
                     "DataCacheCleanAndInvalid<float, AscendC::CacheLine::SINGLE_CACHE_LINE",
                     options=["--blocks", "2"])
        self.passes(handed.format(clean), options=["--blocks", "2"])

    def test_advice_for_bytecode_is_ascend_c_too(self):
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "k.cpp").write_text(KERNEL.format(body=QUEUE + "Abs(x, x, 64);"))
            subprocess.run([PTOVM, "asm", "k.cpp", "-o", "k.ptob"], cwd=folder, check=True)
            done = subprocess.run([PTOVM, "run", "k.ptob", "--arg", "n=0"], cwd=folder,
                                  capture_output=True, text=True, check=False)
        self.assertIn("AscendC::SetFlag<AscendC::HardEvent::MTE2_V>", done.stderr)

    def test_assertions(self):
        self.reports('ascendc_assert(n < 5, "n is %u", n); // <-', "assert", "n < 5", n=5)
        self.reports("Trap(); // <-", "assert")

    def test_what_does_not_run_is_refused_by_name(self):
        for body, part in (("Reg::RegTensor<float> r; // <-", "register-level"),
                           ("AscendC::Simt::VF_CALL<k>(); // <-", "SIMT"),
                           ("matmul::Matmul<int> m; // <-", "high-level Matmul"),
                           ("AscendC::Matmul<int> m; // <-", "high-level Matmul"),
                           ("AscendC::MmadMx(); // <-", "'AscendC::MmadMx' is not a part"),
                           ("if (TILING_KEY_IS(1)) {} // <-", "-D TILING_KEY_VAR"),
                           ("GET_TILING_DATA(tiling, data); // <-", "REGISTER_TILING_DEFAULT"),
                           ("DTYPE_X x; // <-", "-D DTYPE_X=half"),
                           (TENSORS + "Neg(x, x, 8); // <-", "Neg exists only on a5")):
            with self.subTest(part):
                self.reports(body, "assembly", part, status=2)
        for header, status in (("lib/matmul_intf.h", 0), ("lib/matmul/matmul.h", 2)):
            source = f'#include "{header}"\n' + KERNEL.format(body="gm.SetValue(0, 1);")
            self.assertEqual(self.findings(source, "--arg", "n=0")[0], status)


if __name__ == "__main__":
    unittest.main()
