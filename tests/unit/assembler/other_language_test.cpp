#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

void checkRefusedAsOtherLanguage(const std::string &text) {
  const std::string refusal = refusalOf(text);
  CHECK(mentions(refusal, "neither ptovm assembly nor PTO IR"));
  CHECK(llvm::StringRef(refusal).count(": error: ") == 1);
}

} // namespace

TEST_CASE("a file in another language gets one error") {
  for (const char *text :
       {"struct Point {\n  int a;\n  int b;\n  int c;\n  int d;\n  int e; // last\n};\n",
        "import numpy as np\nx = np.zeros(4)\nassert x.any\nprint(x)\n",
        "#include <stdio.h>\nint main(void) {\n  puts(\"a\");\n  return 0;\n}\n",
        "{\n  \"a\": [1, 2]\n}\n", "# Notes\n\nThis is how it runs.\n\n- add a tile\n",
        "; ModuleID = 'a'\ndefine i32 @f(i32 %0) {\n  %2 = add i32 %0, 1\n  ret i32 %2\n}\n",
        "name: test\nsteps:\n  - run: make\n", "a,b\n1,2\n3,4\n"}) {
    CAPTURE(std::string(text));
    checkRefusedAsOtherLanguage(text);
  }
  for (const char *path :
       {"tools/bench/bench.py", "tools/main.cpp", "tools/quickstart.sh", "README.md",
        "docs/findings.md", ".clang-tidy", "CMakePresets.json", "docs/timeline.svg"}) {
    CAPTURE(std::string(path));
    checkRefusedAsOtherLanguage(contentsOf(sourcePath(path)));
  }
}

TEST_CASE("that error keeps the first cause, in case the file is garbled assembly") {
  CHECK(mentions(refusalOf("\x1B[32mnop\n\x1B[32mnop\n"), "U+001B"));
  CHECK(mentions(refusalOf("\xA1\xA1nop\n\xA1\xA1nop\n"), "not UTF-8"));
}

TEST_CASE("assembly gets an error for each mistake, however many lines have one") {
  const std::pair<const char *, size_t> cases[] = {
      {"mvo %a, 1\nad %a, %a, 1\nhlt\n", 3},
      {"# one\n# two\n# three\nnop\n", 3},
      {"/* A kernel\n   that does nothing\n   at all. */\nnop\n", 3},
      {"A title here\nN = 3\nnop\nnop\n", 2},
      {"nop\nx = 1\ny = 2\nz = 3\n", 3},
      {"AscendC::SetFlag(0)\nget_block_idx()\nPipeBarrier<PIPE_ALL>()\n", 3},
      {"```asm\nnop\n```\n", 2},
      {"x = 1\n", 1}};
  for (const auto &each : cases) {
    const std::string refusal = refusalOf(each.first);
    CAPTURE(refusal);
    CHECK(llvm::StringRef(refusal).count(": error: ") == each.second);
    CHECK_FALSE(llvm::StringRef(refusal).contains("another language"));
  }
}

} // namespace ptovm::test
