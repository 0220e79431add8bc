// Files as people save them, and the limits on them.
#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "isa/support/text.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

constexpr llvm::StringLiteral cleanSource = ".global x, i32[2] = {1, 2} ; 两个数\n"
                                            ".macro put v\n stgm x[0], \\v \n.endm\n"
                                            "again: put 7 \n"
                                            ".expect finding stale-read \n";

std::string cleanSourceWith(llvm::StringRef from, llvm::StringRef to) {
  return replaceEvery(cleanSource, from, to);
}

AssemblyOptions optionsWithLimit(const std::string &assignment) {
  AssemblyOptions options;
  llvm::cantFail(setLimit(options.limits, assignment));
  return options;
}

} // namespace

TEST_CASE("however a file was saved, it is the same program on the same lines") {
  const std::string windows = cleanSourceWith("\n", "\r\n");
  const std::string variants[] = {windows,
                                  cleanSourceWith("\n", "\r"),
                                  "\uFEFF" + windows,
                                  asUtf16("\uFEFF" + windows, false),
                                  asUtf16("\uFEFF" + windows, true),
                                  cleanSource.drop_back().str(),
                                  cleanSourceWith(" ", "\t"),
                                  cleanSourceWith(" ", "\u00A0"),
                                  cleanSourceWith(" ", "\u3000"),
                                  cleanSourceWith("两个数", "\xC1\xBD\xB8\xF6\xCA\xFD")};
  const std::string clean = disassemble(assembleText(cleanSource), Locations::Omit);
  for (const std::string &variant : variants) {
    CAPTURE(&variant - variants);
    const Module module = assembleText(variant);
    CHECK(disassemble(module, Locations::Omit) == clean);
    CHECK(module.sources.locations[module.code.front().location].line == 3);
    CHECK(assemble(encode(module), "test.ptob", {}).ok());
  }
}

TEST_CASE("a file that is not text is refused as such") {
  CHECK(mentions(refusalOf(std::string("\x7F"
                                       "ELF\x02\0\0",
                                       7)),
                 "neither bytecode nor text"));
  CHECK(mentions(refusalOf(asUtf16("\uFEFFnop", false) + "x"), "UTF-16"));
}

TEST_CASE("what is not UTF-8 in code or a string is refused at its first byte") {
  // In GBK and Shift-JIS, the second byte of a character may be that of a backslash.
  for (const std::string bytes : {"\xE9", "\x95\x5C"})
    for (const llvm::StringRef line :
         {"print \"a~\"", "print \"~", "mov %a~, 1", "mov %`~`, 1", "mov %a, '~'", "~", "nop~",
          "a~: nop", ".include \"~\"", ".error \"~\"", ".global x~, i32[1]", ".macro m~\n.endm",
          "module { ~ }", "module attributes {a = \"~\"} {}", "!t = !pto.ptr<~>"}) {
      CAPTURE(line.str());
      const std::string refusal = refusalOf(replaceEvery(line, "~", bytes));
      CHECK(mentions(refusal, "test.pto:1:" + std::to_string(line.find('~') + 1) +
                                  ": error: this text is not UTF-8"));
      CHECK(llvm::StringRef(refusal).count("error:") == 1);
      CHECK(isUtf8(refusal));
    }
  CHECK(refusalOf("print \"\uFFFD\" ; \xE9\n.if 0\n\xE9\n.endif").empty());
  CHECK(refusalOf("// \xE9\nfunc.func @f() { return } // \x95\x5C").empty());
}

TEST_CASE("validText replaces only what is not UTF-8") {
  CHECK(validText("\uFEFF\u4E2D\xFF!\xE4\xB8") == "\uFEFF\u4E2D\uFFFD!\uFFFD");
}

TEST_CASE("includes are found beside the file and in folders, and a library only once") {
  const ScratchFolder folder;
  folder.write("bibliothèque/my lib.pto",
               asUtf16("\uFEFF.macro twice\r\nnop\r\nnop\r\n.endm", false));
  folder.write("a b/step.inc", ".include <my lib.pto>\ntwice\n");
  AssemblyOptions options;
  options.includeFolders = {folder.path("bibliothèque")};
  const std::string main = folder.path("a b/main.pto");
  const Assembly assembly = assemble(".include \"step.inc\"\n.include \"step.inc\"", main, options);
  REQUIRE(assembly.ok());
  CHECK(assembly.module.code.size() == 5);
  CHECK(mentions(refusalOf(".include <step.inc>", options, main), "cannot find"));
  CHECK(mentions(refusalOf(".include <my lob.pto>", options, main), "mean 'my lib.pto'"));
  CHECK(mentions(refusalOf(".include \".\"", options, main), "cannot find"));
}

TEST_CASE("each limit refuses by naming the option, and the option lifts it") {
  struct Case {
    std::string limit;
    uint64_t needed;
    std::string source;
  };
  const ScratchFolder folder;
  folder.write("one.inc", ".include \"two.inc\"");
  folder.write("two.inc", "nop ; twenty bytes..");
  const Case cases[] = {
      {"source-bytes", 7, "nop\nnop"},
      {"source-bytes", 38, ".include \"two.inc\""},
      {"nesting", 3, "mov %a, ((1))"},
      {"nesting", 3, repeatedText(".if 1\n", 3) + repeatedText(".endif\n", 3)},
      {"nesting", 3, repeatedText(".rept 1\n", 3) + repeatedText(".endr\n", 3)},
      {"nesting", 2, ".for %i, 0, 1\n.for %j, 0, 1\n.endfor\n.endfor"},
      {"nesting", 2, ".macro a\n.endm\n.macro b\na\n.endm\nb"},
      {"expansion", 101, ".rept 100\nnop\n.endr"},
      {"include-depth", 2, ".include \"one.inc\""},
      {"tensor-bytes", 400, ".global x, f32[100]"},
      {"cores", 24, ".ranks 2\n.blocks 4\n.core cube\n.core vector"},
  };
  for (const Case &each : cases) {
    CAPTURE(each.source);
    auto refusalAt = [&](uint64_t value) {
      return refusalOf(each.source, optionsWithLimit(each.limit + "=" + std::to_string(value)),
                       folder.path("main.pto"));
    };
    CHECK(mentions(refusalAt(each.needed - 1), "--limit " + each.limit + "=N"));
    CHECK(refusalAt(each.needed).empty());
  }
}

TEST_CASE("runaway sources end at a limit") {
  const ScratchFolder folder;
  const std::string self = folder.write("self.pto", ".include \"self.pto\"");
  CHECK(mentions(refusalOf(contentsOf(self), {}, self), "--limit include-depth"));
  CHECK(mentions(refusalOf(".macro m\nm\nm\n.endm\nm"), "--limit nesting"));
  CHECK(mentions(refusalOf("mov %a, " + repeatedText("(-", 5000) + "1" + repeatedText(")", 5000)),
                 "--limit nesting"));
  CHECK(mentions(refusalOf(".rept 1 << 62\n.endr"), "--limit expansion"));
  const AssemblyOptions small = optionsWithLimit("expansion=2000");
  CHECK(mentions(refusalOf(".rept 999\n.rept 999\n.endr\n.endr", small), "--limit expansion"));
  CHECK(mentions(refusalOf(".macro m a\nm \\a\\a\n.endm\nm x", small), "--limit expansion"));
  CHECK(mentions(refusalOf(repeatedText("bad\n", 500)), "too many errors"));
}

TEST_CASE("a limit that does not exist, or a value out of range, is refused") {
  ResourceLimits limits;
  CHECK(mentions(llvm::toString(setLimit(limits, "depth=3")), "include-depth"));
  CHECK(mentions(llvm::toString(setLimit(limits, "nesting=1000000")), "from 1 to 2000"));
}

TEST_CASE("-D must name a .param and give it a value") {
  auto refusalOfDefine = [](const std::string &name, const std::string &value) {
    return refusalOf(".equ A = 1\n.param SIZE = 2", {.defines = {{name, value}}});
  };
  CHECK(refusalOfDefine("SIZE", "-A").empty());
  CHECK(mentions(refusalOfDefine("SIEZ", "1"), "did you mean 'SIZE'"));
  CHECK(mentions(refusalOfDefine("A", "1"), "declare it with .param"));
  CHECK(mentions(refusalOfDefine("SIZE", "1 +"), "-D SIZE=1 + cannot be used"));
}

} // namespace ptovm::test
