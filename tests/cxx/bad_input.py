"""C++ files, options and tools that are wrong or odd. bad_input.py PTOVM [TEST...]"""
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import unittest

PTOVM = os.path.abspath(sys.argv.pop(1))
HELLO = '__global__ void hello() { printf("hello\\n"); }\n'


class BadInput(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()

    def tearDown(self):
        self.assertEqual(list(self.temporary.iterdir()), [])

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def check(self, words, status, *parts, **environment):
        done = subprocess.run([PTOVM, "run", *words], cwd=self.folder, capture_output=True,
                              env={**os.environ, "TMPDIR": str(self.temporary), **environment},
                              text=True, check=False, stdin=subprocess.DEVNULL)
        printed = done.stdout + done.stderr
        self.assertEqual(done.returncode, status, printed)
        for part in parts:
            self.assertIn(part, printed)

    def refuses(self, source, *parts, options=(), **environment):
        self.write("k.cpp", source)
        self.check(["k.cpp", *options], 2, *parts, **environment)

    def test_a_missing_argument_lists_the_parameters_as_cxx(self):
        self.refuses("struct T { int n; };\n__global__ void k(half *x, T *any, float a, T t) {}",
                     "k(half *x, void *any, float a, int32_t t.n) on ")

    def test_compile_errors(self):
        self.refuses("__global__ void k() {\n  int a = ;\n}",
                     "k.cpp:2:11: error: expected expression")
        self.refuses("\n#include <lost.h>", "k.cpp:2:10: error: 'lost.h' file not found",
                     "-I FOLDER")
        self.refuses("#include <pto/pto-inst.hpp>\n__global__ void k() { TFROB(1); }",
                     "k.cpp:2:23: error: use of undeclared identifier 'TFROB'")
        self.write("sub/bad.h", "\n\nint f() { return x; }")
        self.refuses('#include "sub/bad.h"', "sub/bad.h:3:18: error:")
        self.refuses("__global__ void k() { /* open", "k.cpp:1:23: error: unterminated")
        self.refuses("void f() { k<<<1(2); }", "k.cpp:1:")
        self.refuses(HELLO, "in a -D option: ", options=["-D", "F(a=1"])
        self.refuses(bytes(range(1, 256)) * 8, "k.cpp")

    def test_endless_expansion(self):
        self.refuses("template <int N> int f() { return f<N + 1>(); }\n"
                     "__global__ void k() { f<0>(); }", "k.cpp:1:35: error: recursive template")
        self.refuses("constexpr int f() { for (;;); return 0; }\nconstexpr int n = f();",
                     "k.cpp:2:15: error:", "infinite loop")
        self.refuses('#include "k.cpp"\n', "k.cpp:1:10: error: #include nested too deeply")
        self.refuses("#define TWICE(x) x x\nint a = " + "TWICE(" * 40 + "+1" + ")" * 40 + ";",
                     "Clang needs more than 256 MiB", options=["--limit", "memory=1000000"])
        self.refuses("int a = " + "(" * 5000 + "1" + ")" * 5000 + ";", "k.cpp:1:", "nesting")

    def test_inlining_that_multiplies(self):
        self.refuses("template <int N> void f(int *p) {\n"
                     "  if constexpr (N == 0) ++*p; else f<N - 1>(p), f<N - 1>(p);\n}\n"
                     "__global__ void k(int *p) { f<60>(p); }",
                     "k.cpp:2:", "with its calls inlined")
        chain = "".join(f"void f{n + 1}(int *p) {{ f{n}(p); }}\n" for n in range(3000))
        self.refuses("void f0(int *p) { ++*p; }\n" + chain +
                     "__global__ void k(int *p) { f3000(p); }",
                     "k.cpp:", "calls are nested more than")

    def test_unread_objects_take_no_stack(self):
        self.write("k.cpp", "__global__ void k() { int unread[1 << 24] = {}; printf(\"done\"); }")
        self.check(["k.cpp"], 0, "done")

    def test_large_objects(self):
        self.refuses("__global__ void k(int n) {\n  char a[1L << 40];\n  a[n] = 1;\n}",
                     "k.cpp:2:8: error: stack overflow")
        self.refuses("char a[1L << 40];\n__global__ void k(int n) { a[n] = 1; }",
                     "k.cpp:2:", "a takes 1099511627776 bytes")
        self.refuses("struct S { int a[1000000]; };\n__global__ void k(S s) {}",
                     "k.cpp:2:17: error: the parameters of a kernel hold at most")

    def test_choice_of_kernel(self):
        self.refuses("", "k.cpp")
        self.refuses("int main() {}", "k.cpp defines no kernel")
        several = HELLO + "template <int N> __global__ void each() {}\n__global__ void other() {}"
        self.refuses(several, "hello", "other", "--entry")
        self.refuses(several, "hallo", "hello", options=["--entry", "hallo"])
        self.refuses(several, "'each<float>' is no single function",
                     options=["--entry", "each<float>"])
        self.refuses(several, "--entry names no kernel", "'lost'", options=["--entry", "lost<1>"])
        self.refuses(several, "--entry", options=["--entry", "each<1>; int x"])
        self.check(["k.cpp", "--entry", "hello"], 0, "hello\n")

    def test_unfit_clang(self):
        def clang(name, script):
            path = self.write(name, "#!/bin/sh\n" + script)
            path.chmod(0o755)
            return str(path)

        install = "install the package clang-19"
        self.refuses(HELLO, "is not a program", install, PTOVM_CLANG=str(self.folder / "absent"))
        self.refuses(HELLO, "none on PATH", install, PTOVM_CLANG="", PATH=str(self.temporary))
        self.refuses(HELLO, "is Clang 14", install,
                     PTOVM_CLANG=clang("old", "echo clang version 14.0"))
        self.refuses(HELLO, "is not Clang", PTOVM_CLANG=clang("other", "echo gcc 12"))
        version = '[ "$1" = --version ] && echo clang version 19.1 && exit\n'
        self.refuses(HELLO, "no result", PTOVM_CLANG=clang("idle", version))
        self.refuses(HELLO, "signal 9", PTOVM_CLANG=clang("killed", version + "kill -9 $$"))
        garbles = version + 'while [ "$1" != -o ]; do shift; done; echo rubbish > "$2"'
        self.refuses(HELLO, "cannot be read", PTOVM_CLANG=clang("garbles", garbles))
        self.write("k.pto", 'print "no Clang"')
        self.check(["k.pto"], 0, "no Clang", PTOVM_CLANG=str(self.folder / "absent"))

    def test_signal_while_clang_runs(self):
        clang = self.write("slow", "#!/bin/sh\n"
                           '[ "$1" = --version ] && echo clang version 19.1 && exit\n'
                           "exec >alive; echo started\n"
                           "for _ in $(seq 200); do sleep 0.1; done; echo orphan")
        clang.chmod(0o755)
        # Without a kernel, cc starts one Clang at a time.
        self.write("k.cpp", "__aicore__ void f() {}")
        os.mkfifo(self.folder / "alive")
        for command in ["run", "cc"]:
            with self.subTest(command):
                ptovm = subprocess.Popen([PTOVM, command, "k.cpp"], cwd=self.folder, env={
                    **os.environ, "TMPDIR": str(self.temporary), "PTOVM_CLANG": str(clang)})
                with open(self.folder / "alive") as alive:
                    self.assertTrue(alive.readline())
                    self.assertNotEqual(list(self.temporary.iterdir()), [])
                    ptovm.terminate()
                    self.assertEqual(ptovm.wait(), -signal.SIGTERM)
                    self.assertNotIn("orphan", alive.read())
                self.assertEqual(list(self.temporary.iterdir()), [])

    def test_surroundings(self):
        self.refuses(HELLO, "cannot make a temporary file in", "absent",
                     TMPDIR=str(self.folder / "absent"))
        subprocess.run([PTOVM, "run", "k.cpp"], cwd=self.folder, check=True, capture_output=True,
                       preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.check(["k.cpp", "--timeline", "other.h"], 2, "'other.h' is the name of a program")
        self.write("k.txt", HELLO)
        self.check(["k.txt"], 2, "C++ is read only from a file named *.cpp")

    def test_start_up_code(self):
        source = ("int table[4];\nstruct Filler { Filler(int n) { table[n] = 5; } } filler(1);\n"
                  "int plain[2] = {1, 2};\nint entry(int n) { return plain[n]; }\n"
                  "int copy = entry(1);\n"
                  '__global__ void filled() { printf("%d", table[1]); }\n'
                  '__global__ void onlyRead() { printf("got %d", plain[1]); }')
        self.refuses(source, "k.cpp:6:", "table gets its value from code that only the host runs",
                     options=["--entry", "filled"])
        self.check(["k.cpp", "--entry", "onlyRead"], 0, "got 2")

    def test_odd_names(self):
        source = '#include "text.h"\n__global__ void k() {\n  printf(TEXT WORDS);\n  trap();\n}'
        for name in ["a b", "it's \"so\"", "$(touch made) `touch made`;", "-Wall", "@file", "ü\\n"]:
            with self.subTest(name):
                self.write(f"{name}/text.h", '#define TEXT "said "')
                self.write(f"{name}.cpp", source)
                words = 'WORDS="$(touch made) -x \\"y\\""'
                self.check([f"-I{name}", "-D", words, "--", f"{name}.cpp"],
                           1, 'said $(touch made) -x "y"', f"{name}.cpp:4:3: error:")
                self.assertFalse((self.folder / "made").exists())

    def test_encodings(self):
        header = "// é\ninline void stop() {\n  trap();\n}\n"
        source = ('#include "stop.h"\n__global__ [aicore] void k() {\n'
                  '  printf("é\\n");\n  stop();\n}')
        for name, save in {
                "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
                "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
                "CR": lambda text: text.replace("\n", "\r").encode(),
                "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
                "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
                "a comment in Latin-1": lambda text: text.encode().replace(b"// \xc3", b"// "),
        }.items():
            with self.subTest(name):
                self.write("stop.h", save(header))
                self.write("k.cpp", save(source))
                self.check(["k.cpp"], 1, "é\n", "stop.h:3:3: error:", "k.cpp:4:3: note:")


unittest.main()
