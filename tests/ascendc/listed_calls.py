"""The manual's table of calls is current, and a test makes each of them."""
import pathlib
import re
import runpy
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
GENERATOR = runpy.run_path(str(ROOT / "tools/manual/ascendc_calls.py"))
CALLS = GENERATOR["calls"]()


class ListedCalls(unittest.TestCase):
    def test_the_table_is_current(self):
        self.assertTrue((ROOT / "docs/ascendc-calls.md").read_text("utf-8")
                        == GENERATOR["page"](CALLS), "run: cmake --build build --target ptovm_docs")

    def test_each_call_is_tested(self):
        kernels = [*ROOT.glob("tests/ascendc/*/*.cpp"), *ROOT.glob("tests/ascendc/*/*.h"),
                   *ROOT.glob("tests/golden/cxx/ascendc/*.cpp")]
        code = re.sub(r"//.*", "", "".join(path.read_text("utf-8") for path in kernels))
        words = set(re.findall(r"\w+", code))
        untested = [call.name for call in CALLS if call.name.split("::")[-1] not in words]
        self.assertEqual(untested, [])


if __name__ == "__main__":
    unittest.main(argv=["listed_calls.py"])
