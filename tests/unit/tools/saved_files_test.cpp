// However a file was saved or named, each command makes of it what it makes of a clean one.
#include "isa/support/saved_text.h"
#include "isa/support/text.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"
#include "tools/support/line_diff.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {
namespace {

enum class TextEncoding : uint8_t { EightBit, Utf16Little, Utf16Big };

struct SaveStyle {
  TextEncoding encoding;
  const char *byteOrderMark;
  const char *lineEnd;
  const char *endMark;

  std::string save(llvm::StringRef clean) const {
    std::string text = byteOrderMark + replaceEvery(clean, "\n", lineEnd) + endMark;
    if (encoding == TextEncoding::EightBit)
      return text;
    return asUtf16(text, encoding == TextEncoding::Utf16Big);
  }
};

std::vector<SaveStyle> everySaveStyle() {
  using enum TextEncoding;
  std::vector<SaveStyle> styles;
  for (const TextEncoding encoding : {EightBit, Utf16Little, Utf16Big})
    for (const char *byteOrderMark : {"", "\uFEFF"})
      for (const char *lineEnd : {"\n", "\r\n", "\r"})
        for (const char *endMark : {"", "\x1A"})
          if (encoding == EightBit || *byteOrderMark != 0)
            styles.push_back({encoding, byteOrderMark, lineEnd, endMark});
  return styles;
}

CommandResult testSavedFile(llvm::StringRef contents) {
  const ScratchFolder folder;
  folder.write("t.pto", contents);
  CommandResult result = runPtovm({"test", folder.path("t.pto")});
  result.out = replaceEvery(result.out, folder.path(), "");
  return result;
}

std::string updateSavedFile(llvm::StringRef contents) {
  const ScratchFolder folder;
  runPtovm({"test", "--update", folder.write("t.pto", contents)});
  return folder.read("t.pto");
}

/// Its `.expect` holds even if no marker is seen. In UTF-16, the comment has bytes of LF and CR.
std::string squareTestWith(llvm::StringRef output) {
  return ".param N = 3 ; \u4E0A\u4E0D\n.global x, i32[1]\n  stgm x[0], N * N\n"
         "  print \"N = {}\", N\n.expect x[0] == N * N\n"
         ";; run: -D 'N=2 + 2' --show x[0]\n;; output:\n" +
         output.str();
}

constexpr const char *rightSquare = ";; N = 4\n;; x[0] = 16\n";
constexpr const char *wrongSquare = ";; wrong\n";

} // namespace

TEST_CASE("a golden test means the same in any encoding, and --update keeps that") {
  const std::string right = squareTestWith(rightSquare);
  const std::string wrong = squareTestWith(wrongSquare);
  const CommandResult failure = testSavedFile(wrong);
  CHECK(failure.status == 1);
  for (const SaveStyle &style : everySaveStyle()) {
    CHECK(testSavedFile(style.save(right)).status == 0);
    CHECK(testSavedFile(style.save(wrong)).out == failure.out);
    CHECK(testSavedFile(style.save("halt\nfrob ;; error: frob\n")).status == 0);
    CHECK(updateSavedFile(style.save(wrong)) == style.save(right));
  }
}

TEST_CASE("markers take any kind of space, a full-width colon and upper case") {
  const std::string failure = testSavedFile(squareTestWith(wrongSquare)).out;
  const std::pair<const char *, const char *> changes[] = {
      {" ", "\u00A0"}, {" ", "\u3000"}, {":", "\uFF1A"}, {"run", "RUN"}, {"output", "Output"}};
  for (const auto &change : changes) {
    const auto test = [&](llvm::StringRef text) {
      return testSavedFile(replaceEvery(text, change.first, change.second));
    };
    CHECK(test(squareTestWith(rightSquare)).status == 0);
    CHECK(test(squareTestWith(wrongSquare)).out == failure);
    CHECK(test("print \"open ;; error: is missing\n").status == 0);
  }
}

TEST_CASE("a near miss of a marker fails the test, and prose does not") {
  const std::string program = ".global x, i32[1]\n.expect x == 0\n";
  const std::pair<const char *, const char *> misses[] = {
      {";; runs: --seed 1", "run"},  {";; rnu:", "run"},
      {";;; run:", "run"},           {";; run --show x[0:1]", "run"},
      {";; ouput:", "output"},       {";; output", "output"},
      {"// ;; Exlpore:", "explore"}, {";; repl-opts: --seed 1", "repl-options"},
      {"halt ;; eror: x", "error"}};
  for (const auto &miss : misses) {
    const CommandResult result = testSavedFile(program + miss.first + "\n");
    INFO(result.out);
    CHECK(result.status == 1);
    CHECK(llvm::StringRef(result.out).contains("line 3: "));
    CHECK(llvm::StringRef(result.out).contains(std::string("mean ';; ") + miss.second + ":'"));
  }
  for (const char *prose : {";; note: a", ";; FIXME: a", ";; input: a", ";; export: a",
                            ";; run it twice: a", ";; fix - not yet", ";;", ";;;;;;", "; runs: a",
                            "; not ;; runs: a", "print \"runs: a\"\n;; output:\n;; runs: a"}) {
    INFO(std::string(prose));
    CHECK(testSavedFile(program + prose + "\n").status == 0);
  }
}

TEST_CASE("--update leaves a program whole, whatever it prints") {
  const std::string updated = updateSavedFile("print \"a\\x0Db\"\n;; output:\n");
  CHECK(updated == "print \"a\\x0Db\"\n;; output:\n;; a\n;; b\n");
  CHECK(testSavedFile(updated).status == 0);

  const SaveStyle utf16{TextEncoding::Utf16Little, "\uFEFF", "\n", ""};
  CHECK(llvm::cantFail(SavedText::decode(utf16.save("a"))).encode("a\xFF") ==
        utf16.save("a\uFFFD"));
}

TEST_CASE("a walk of a folder skips what is hidden in it") {
  const ScratchFolder folder;
  for (const char *name : {"a.pto", ".hidden/b.pto"})
    folder.write(name, "halt\n;; output:\n");
  folder.write("._a.pto", "not a program");
  for (const char *path : {"", ".", ".hidden", ".hidden/b.pto"})
    CHECK(runPtovm({"test", folder.path(path)}).out == "1 passed, 0 failed\n");
}

TEST_CASE("fix keeps the encoding, the line ends and the indentation") {
  const auto fixed = [](const std::string &contents) {
    const CommandResult result = runPtovm({"fix", "-", "-o", "-"}, contents);
    CHECK(result.status == 0);
    return result.out;
  };
  const std::string faulty =
      ".global x, f32[8]\n.tile %t, vec, f32[1,8]\n\ttload %t, x\n\ttstore x, %t\n";
  const std::string sound = fixed(faulty);
  CHECK(sound != faulty);
  for (const SaveStyle &style : everySaveStyle())
    CHECK(fixed(style.save(faulty)) == style.save(sound));
  CHECK(fixed(replaceEvery(faulty, "\t", "\u3000")) == replaceEvery(sound, "\t", "\u3000"));

  const std::string diff = runPtovm({"fix", "-"}, "\uFEFF" + faulty + "\x1A").out;
  CHECK(llvm::StringRef(diff).contains("\n \uFEFF.global"));
  CHECK(llvm::StringRef(diff).contains("\n \x1A\n\\ No newline"));
}

TEST_CASE("a diff names any path so that patch finds it") {
  CHECK(diffHeader("d\u00E9/a.pto", "it's a.pto") == "--- d\u00E9/a.pto\n+++ it's a.pto\t\n");
  CHECK(diffHeader(" a", "\"a\"\t\\") == "--- \" a\"\n+++ \"\\\"a\\\"\\t\\\\\"\n");
}

TEST_CASE("a REPL script means the same in any encoding") {
  const ScratchFolder folder;
  const std::string program =
      folder.write("a.pto", ".global x, i32[2]\nmov %i, 1\nmov %i, 2\nmov %i, 3\nhalt\n");
  const auto answers = [&](const std::string &script) {
    return runPtovm({"repl", program}, script).out;
  };
  // An empty line repeats the step, so one too many or too few shows.
  const std::string script =
      "step\n\n print %i\nbreak 4 if %i == 2\nstgm x[1], 3 ; \u4E0A\u4E0D\nstep\n";
  const std::string clean = answers(script);
  CHECK(llvm::StringRef(clean).contains("%i = 2"));
  for (const SaveStyle &style : everySaveStyle())
    CHECK(answers(style.save(script)) == clean);
  for (const char *space : {"\u00A0", "\u3000"})
    CHECK(answers(replaceEvery(script, " ", space)) == clean);
  CHECK(llvm::StringRef(answers("print\u3000\"\\\"a\u3000b\"")).contains("\"a\u3000b"));
}

TEST_CASE("UTF-16 without a byte-order mark gets one error that says so") {
  const ScratchFolder folder;
  for (const bool bigEndian : {false, true}) {
    const std::string bytes = asUtf16("nop\nnop\n", bigEndian);
    for (const CommandResult &result :
         {runPtovm({"run", "-"}, bytes), runPtovm({"fix", "-"}, bytes), runPtovm({"repl"}, bytes),
          runPtovm({"run", "-"}, ".include \"" + folder.write("a.inc", bytes) + "\"")}) {
      CHECK(result.status == 2);
      CHECK(mentions(result.err, "UTF-16 without a byte-order mark"));
      CHECK(llvm::StringRef(result.err).count("error:") == 1);
    }
    CHECK(mentions(testSavedFile(bytes).out, "UTF-16 without a byte-order mark"));
  }
}

TEST_CASE("fix and --update keep a comment that is not UTF-8") {
  const std::string comment = "; caf\xE9 \x95\x5C\r\n";
  const std::string faulty = ".global x, i32[1]\r\nstgm.bypass x[0], 1\r\nstgm.bypass x[0], 2\r\n";
  CHECK(runPtovm({"fix", "-", "-o", "-"}, comment + faulty).out ==
        comment + replaceEvery(faulty, "1\r\n", "1\r\ndsb.ddr\r\n"));
  CHECK(updateSavedFile(comment + "print \"a\"\r\n;; output:\r\n") ==
        comment + "print \"a\"\r\n;; output:\r\n;; a\r\n");
}

TEST_CASE("the REPL refuses a line that is not UTF-8, and goes on") {
  CHECK(runPtovm({"repl"}, "caf\xE9\nprint 1 ; caf\xE9\n").out ==
        "error: this text is not UTF-8: it has the byte 0xE9\n"
        "help: save the file as UTF-8; only comments may be in another encoding\n" +
            runPtovm({"repl"}, "print 1\n").out);
}

TEST_CASE("an empty .ptob is truncated bytecode, and an empty .pto has nothing to run") {
  const ScratchFolder folder;
  for (const char *command : {"run", "disasm", "explore", "repl", "fix"}) {
    const CommandResult result = runPtovm({command, folder.write("a.ptob", "")});
    CHECK(result.status == 2);
    CHECK(llvm::StringRef(result.err).contains("truncated"));
  }
  CHECK(mentions(runPtovm({"run", folder.write("a.pto", "")}).err, "the program is empty"));
}

} // namespace ptovm::test
