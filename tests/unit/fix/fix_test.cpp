#include "isa/support/format.h"
#include "isa/support/text.h"
#include "tests/unit/explore/generator.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm::test {
namespace {

/// Fixes it, and checks that the result is clean and has one outcome.
std::string fixedText(const std::string &source, const std::vector<std::string> &options = {}) {
  const auto command = [&](std::vector<std::string> words, const std::string &input) {
    llvm::append_range(words, options);
    return runPtovm(words, input);
  };
  const CommandResult fixed = command({"fix", "-", "-o", "-"}, source);
  INFO(source, fixed.err);
  REQUIRE(fixed.status == 0);
  const CommandResult explored = command({"explore", "-", "--json"}, fixed.out);
  CHECK(explored.status == 0);
  CHECK(explored.json().getArray("outcomes")->size() == 1);
  return fixed.out;
}

std::string withoutSynchronisation(llvm::StringRef source) {
  std::string kept;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    const llvm::StringRef mnemonic = line.ltrim().split(' ').first.split('.').first;
    if (!llvm::is_contained({"set_flag", "wait_flag", "pipe_barrier", "dsb", "dcci"}, mnemonic))
      kept += line.str() + "\n";
  }
  return kept;
}

constexpr llvm::StringLiteral twoBypassStores = ".global x, i32[1]\n"
                                                "\tstgm.bypass x[0], 1 ; first\n"
                                                "\tstgm.bypass x[0], 2\n";

TEST_CASE("fix: without -o it prints a diff and changes nothing") {
  const ScratchFolder folder;
  folder.write("a.pto", twoBypassStores);
  const CommandResult result = runPtovm({"fix", "a.pto"}, {}, folder.path());
  CHECK(result.status == 0);
  CHECK(result.out == "--- a.pto\n+++ a.pto\n@@ -1,3 +1,4 @@\n .global x, i32[1]\n"
                      " \tstgm.bypass x[0], 1 ; first\n+\tdsb.ddr\n \tstgm.bypass x[0], 2\n");
  CHECK(folder.read("a.pto") == twoBypassStores);

  CHECK(runPtovm({"fix", "a.pto", "-o", "a.pto"}, {}, folder.path()).status == 0);
  const CommandResult again = runPtovm({"fix", "a.pto", "--json"}, {}, folder.path());
  CHECK(again.json().getInteger("inserted") == 0);
  CHECK(again.json().getString("diff") == "");
}

TEST_CASE("fix: the file keeps its encoding and its line ends") {
  const auto saveAs = [](llvm::StringRef text, llvm::StringRef lineEnd, bool utf16) {
    const std::string marked =
        utf8ByteOrderMark.str() + replaceEvery(text.rtrim('\n'), "\n", lineEnd);
    return utf16 ? asUtf16(marked) : marked;
  };
  const std::string fixed = fixedText(twoBypassStores.str());
  for (const char *lineEnd : {"\n", "\r\n"})
    for (const bool utf16 : {false, true})
      CHECK(fixedText(saveAs(twoBypassStores, lineEnd, utf16)) == saveAs(fixed, lineEnd, utf16));
  CHECK(fixedText(twoBypassStores.str() + "; \xD6\xD0\xCE\xC4\n") ==
        fixed + "; \xD6\xD0\xCE\xC4\n");
}

TEST_CASE("fix: a label stays before what is inserted at the head of its loop") {
  const std::string head = ".blocks 2\n.global flag, i32[1]\n"
                           ".core vector, block=1\n  stgm.bypass flag[0], 1\n"
                           ".core vector, block=0\n";
  CHECK(fixedText(head + "poll: ldgm %v, flag[0]\n  beq %v, 0, poll\n") ==
        head + "poll:\n  dcci flag[0]\n  ldgm %v, flag[0]\n  beq %v, 0, poll\n");
}

TEST_CASE("fix: macros, repeats, conditions and loops") {
  const std::string declarations = R"(
.param TWICE = 1
.global x, f32[4, 8] = iota(1, 1)
.global y, f32[4, 8]
.global n, i32[4, 32]
.tile %t, vec, f32[1, 8], count=2
.expect y[3, 7] == 64
)";
  const auto row = [](llvm::StringRef index, llvm::StringRef slot) {
    return formatText("    tload %t[{}], x[{}, 0]\n"
                      ".if TWICE\n    tadd %t[{}], %t[{}], %t[{}]\n.endif\n"
                      "    tstore y[{}, 0], %t[{}]\n"
                      "    stgm n[{}, 0], 1\n    ldgm.bypass %v, n[{}, 0]\n",
                      slot, index, slot, slot, slot, index, slot, index, index);
  };
  fixedText(declarations + ".macro one i\n" + row("\\i", "0") + ".endm\none 0\none 1\none 3\n");
  fixedText(declarations + "mov %i, 0\n.rept 4\n" + row("%i", "0") + "add %i, %i, 1\n.endr\n");
  fixedText(declarations + ".for %i, 0, 4\n    and %s, %i, 1\n" + row("%i", "%s") + ".endfor\n");
  fixedText(declarations + ".func one\n" + row("%i", "1") +
            "ret\n.endfunc\n.for %i, 0, 4\ncall one\n.endfor\n");
}

TEST_CASE("fix: it inserts at the use of an included macro, and never into the included file") {
  const ScratchFolder folder;
  const std::string library = ".macro put v\nstgm.bypass x[0], \\v\n.endm\n"
                              ".macro both\nput 1\nput 2\n.endm\n";
  const std::string head = ".include \"lib.pto\"\n.global x, i32[1]\n";
  folder.write("lib.pto", library);
  folder.write("outside.pto", head + "put 1\nput 2\n");
  folder.write("inside.pto", head + "both\n");
  CHECK(runPtovm({"fix", "outside.pto", "-o", "-"}, {}, folder.path()).out ==
        head + "put 1\ndsb.ddr\nput 2\n");
  const CommandResult inside = runPtovm({"fix", "inside.pto"}, {}, folder.path());
  CHECK(inside.status == 1);
  CHECK(inside.out.empty());
  CHECK(mentions(inside.err, "lib.pto"));
  CHECK(folder.read("lib.pto") == library);
}

TEST_CASE("fix: where no insertion helps, it says what to change and writes nothing") {
  const ScratchFolder folder;
  for (const auto &[source, code] :
       {std::pair(".blocks 2\n.global x, i32[2]\nstgm x[%block], 1\n", "line-clobber"),
        std::pair(".global x, i32[16]\nstgm.bypass x[8], 1\n", "dropped-write"),
        std::pair(".global x, i32[1]\n.expect x[0] == 1\n", "expect")}) {
    const CommandResult result = runPtovm({"fix", "-", "-o", "out.pto"}, source, folder.path());
    CHECK(result.status == 1);
    CHECK(result.out.empty());
    CHECK(mentions(result.err, code));
    CHECK(folder.list().empty());
  }
}

TEST_CASE("fix: bytecode, a run without the checker and a run that is cut short") {
  const std::string source = twoBypassStores.str();
  const CommandResult bytecode =
      runPtovm({"fix", "-"}, runPtovm({"asm", "-", "-o", "-"}, source).out);
  CHECK(bytecode.status == 2);
  CHECK(mentions(bytecode.err, "bytecode"));
  CHECK(runPtovm({"fix", "-", "--no-check"}, source).status == 2);
  CHECK(runPtovm({"fix", "-", "--max-steps", "1"}, "nop\nnop\nnop\n" + source).status == 3);
}

TEST_CASE("fix: any generated program of one core, and each insertion is needed") {
  unsigned repaired = 0;
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    const std::string source =
        withoutSynchronisation(generateProgram(ProgramKind::Piped, Care::Mixed, seed, 6));
    const llvm::StringRef text = source;
    if (!text.contains(".blocks 1") || text.contains("stgm.bypass x[8]"))
      continue;
    const std::string fixed = fixedText(source);
    repaired += fixed != source ? 1U : 0U;
    llvm::SmallVector<llvm::StringRef> lines;
    llvm::StringRef(fixed).split(lines, '\n');
    for (size_t line = 0; line < lines.size(); ++line) {
      if (!withoutSynchronisation(lines[line]).empty() || lines[line].contains("wait_flag"))
        continue;
      llvm::SmallVector<llvm::StringRef> fewer = lines;
      fewer.erase(&fewer[line], &fewer[line] + (lines[line].contains("set_flag") ? 2 : 1));
      INFO(fixed, lines[line].str());
      CHECK(runPtovm({"run", "-"}, llvm::join(fewer, "\n")).status == 1);
    }
  }
  CHECK(repaired >= 8);
}

TEST_CASE("fix: hundreds of missing lines are inserted at once, and none that is needless") {
  std::string stores = ".global x, i32[100, 32]\n";
  std::string tiles = ".global x, f32[60, 8]\n.tile %t, vec, f32[1, 8], count=60\n";
  for (int row = 0; row < 100; ++row)
    stores += formatText("stgm.bypass x[{}, 0], 1\nstgm.bypass x[{}, 0], 2\n", row, row);
  for (int row = 0; row < 60; ++row)
    tiles += replaceEvery("tload %t[#], x[#, 0]\ntadd %t[#], %t[#], %t[#]\ntstore x[#, 0], %t[#]\n",
                          "#", std::to_string(row));
  CHECK(llvm::StringRef(fixedText(stores)).count("dsb") == 100);
  const std::string fixed = fixedText(tiles);
  CHECK(llvm::StringRef(fixed).count("pipe_barrier") + llvm::StringRef(fixed).count("wait_flag") ==
        2 * 60);
}

TEST_CASE("fix: PTO IR gets its own spelling, after the whole of an operation") {
  const std::string head =
      R"(func.func @f(%x: !pto.ptr<i32>, %y: !pto.partition_tensor_view<1x8xi32>,
    %z: !pto.partition_tensor_view<1x8xi32>) {
  %zero = arith.constant 0 : index
  %t = pto.alloc_tile : !pto.tile_buf<vec, 1x8xi32>
  pto.tload ins(%y : !pto.partition_tensor_view<1x8xi32>)
            outs(%t : !pto.tile_buf<vec, 1x8xi32>)
)";
  const std::string tail = R"(  pto.tstore ins(%t : !pto.tile_buf<vec, 1x8xi32>)
             outs(%z : !pto.partition_tensor_view<1x8xi32>)
  return
}
)";
  CHECK(fixedText(head + tail, {"--sync", "manual"}) ==
        head + "  pto.set_flag[<PIPE_MTE2>, <PIPE_MTE3>, <EVENT_ID0>]\n" +
            "  pto.wait_flag[<PIPE_MTE2>, <PIPE_MTE3>, <EVENT_ID0>]\n" + tail);
}

TEST_CASE("fix: the shared examples") {
  const std::optional<std::string> folder = sharedPath("examples");
  if (!folder)
    return;
  const auto example = [&](const char *name) { return contentsOf(*folder + "/" + name); };
  const auto addedLines = [](const std::string &source, const std::vector<std::string> &options) {
    return llvm::count(fixedText(source, options), '\n') - llvm::count(source, '\n');
  };
  CHECK(addedLines(example("handoff.pto"), {}) == 0);
  CHECK(addedLines(example("handoff.pto"), {"-D", "FENCE=0"}) == 1);
  CHECK(addedLines(example("bypass_after_store.pto"), {"-D", "STEPS=0"}) == 2);
  CHECK(addedLines(example("bypass_after_store.pto"), {"-D", "STEPS=1"}) == 1);
  // No more than their authors wrote.
  CHECK(addedLines(withoutSynchronisation(example("quant_matmul.pto")), {}) <= 9);
  CHECK(addedLines(withoutSynchronisation(example("ring_put.pto")), {"--ranks", "4"}) <= 7);
}

} // namespace
} // namespace ptovm::test
