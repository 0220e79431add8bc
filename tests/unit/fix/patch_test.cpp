// Edits as changes to a text: what is removed, what stays, and what is declined.
#include "assembler/spelling_of.h"
#include "isa/module/sync_steps.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/scratch_folder.h"
#include "tools/fix/fix.h"
#include "tools/fix/patch.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// The text without the first `most` instructions of those opcodes, or "declined". `replacement`
/// goes before the first of them.
std::string patchedText(llvm::StringRef text, llvm::ArrayRef<Opcode> opcodes,
                        size_t most = SIZE_MAX, std::optional<SyncStep> replacement = {},
                        const AssemblyOptions &options = {}) {
  const Module module = assembleText(text, options);
  Repair repair;
  for (const CodeIndex index : IdRange(module.code.nextId()))
    if (llvm::is_contained(opcodes, module.code[index].opcode) && repair.removals.size() < most)
      repair.removals.push_back({index});
  REQUIRE(!repair.removals.empty());
  if (replacement)
    repair.insertions = {{Insertion::Place::Before, repair.removals[0].instruction, *replacement}};
  Draft draft(text, spellingOf(module));
  const std::optional<Patch> patch =
      patchFor(repair, module, draft,
               [&](const Insertion &insertion) { return module.code[insertion.anchor].location; });
  if (!patch)
    return "declined";
  patch->applyTo(draft);
  CHECK(assembleText(draft.text(), options).code.size() ==
        module.code.size() - repair.removals.size() +
            (replacement ? partsOf(*replacement).size() : 0));
  return draft.text();
}

TEST_CASE("patch: a removal from assembly keeps labels, comments and line ends") {
  const auto without = [](llvm::StringRef text) { return patchedText(text, Opcode::Dsb); };
  CHECK(without("  nop\n  dsb.ddr\n  nop\n") == "  nop\n  nop\n");
  CHECK(without("nop\r\n\tdsb  \r\nnop\r\n") == "nop\r\nnop\r\n");
  CHECK(without("nop\ndsb") == "nop");
  CHECK(without("  dsb.ddr ; why: \xD6\xD0\n") == "  ; why: \xD6\xD0\n");
  CHECK(without("jmp on\non: dsb\nnop\n") == "jmp on\non:\nnop\n");
  CHECK(without("a: `b;c`: dsb // x\n") == "a: `b;c`: // x\n");
  CHECK(without(".if 1\n dsb\n.else\n dsb\n.endif\n") == ".if 1\n.else\n dsb\n.endif\n");
  CHECK(without(".rept 2\n nop\n dsb\n.endr\n") == ".rept 2\n nop\n.endr\n");
}

TEST_CASE("patch: a step is replaced in one repair, under its label") {
  const SyncStep flags{SyncStep::Kind::Handover, Pipe::MTE2, Pipe::V, 0, 1};
  const std::string pair = "  set_flag mte2, v, 1\n  wait_flag mte2, v, 1\n";
  CHECK(patchedText("  nop\n  pipe_barrier all\n", Opcode::PipeBarrier, 1, flags) ==
        "  nop\n" + pair);
  CHECK(patchedText("top: pipe_barrier all\n  nop\n", Opcode::PipeBarrier, 1, flags) ==
        "top:\n" + pair + "  nop\n");
  CHECK(patchedText("top: pipe_barrier all ; x\n  nop\n", Opcode::PipeBarrier, 1, flags) ==
        "top:\n" + pair + "  ; x\n  nop\n");
}

TEST_CASE("patch: it declines a removal that would take more than it names") {
  CHECK(patchedText(".macro fence\ndsb\n.endm\nfence\n", Opcode::Dsb) == "declined");
  CHECK(patchedText(".rept 2\ndsb\n.endr\n", Opcode::Dsb, 1) == "declined");
  CHECK(patchedText("nop\n", Opcode::Nop) == "declined");

  const ScratchFolder folder;
  folder.write("part.pto", "nop\ndsb\n");
  CHECK(patchedText(".include \"part.pto\"\ndsb\n", Opcode::Dsb, 1, {},
                    {.includeFolders = {folder.path()}}) == "declined");
  // Its `.loc` lines give the places that the statements had in another file.
  CHECK(patchedText(runOnSource("disasm", "nop\nnop\ndsb\n").out, Opcode::Dsb) == "declined");
}

std::string irFunctionOf(llvm::StringRef ops) {
  return formatText("func.func @f(%c: i1) {\n{}  return\n}\n", ops);
}

TEST_CASE("patch: a removal from PTO IR takes the whole op and no more") {
  const auto check = [](llvm::StringRef ops, llvm::StringRef left) {
    CHECK(patchedText(irFunctionOf(ops), Opcode::SetFlag) == irFunctionOf(left));
  };
  const std::string set = "pto.set_flag[<PIPE_V>, <PIPE_MTE3>, <EVENT_ID0>]";
  check("  " + set + "\n", "");
  check("  " + set + " loc(\"k.py\":3:1) // why\n", "  // why\n");
  check("  pto.set_flag[<PIPE_V>,\n\n    <PIPE_MTE3>,\n    <EVENT_ID0>] // why\n  // next\n",
        "  // why\n  // next\n");
  check("  \"pto.set_flag\"() {src_pipe = #pto.pipe<PIPE_V>, dst_pipe = #pto.pipe<PIPE_MTE3>,\n"
        "    event_id = #pto.event<EVENT_ID0>}\n    : () -> ()\n",
        "");
  check("  scf.if %c {\n    " + set + " }\n", "  scf.if %c {\n    }\n");
  check("  cf.br ^on\n^on: " + set + "\n", "  cf.br ^on\n^on:\n");
}

TEST_CASE("patch: it declines a part of an op, and an op that shares its line") {
  const std::string fence = irFunctionOf("  pto.fence.barrier_all #pto.fence_scope<gm>\n");
  CHECK(patchedText(fence, Opcode::Dsb) == "declined");
  CHECK(patchedText(fence, {Opcode::PipeBarrier, Opcode::Dsb}) == irFunctionOf(""));
  for (const char *ops : {"  scf.if %c { pto.barrier <PIPE_V> }\n",
                          "  pto.barrier\n    <PIPE_V> %k = arith.constant 1 : index\n"})
    CHECK(patchedText(irFunctionOf(ops), Opcode::PipeBarrier) == "declined");

  const std::string calledTwice =
      "func.func private @g() {\n  pto.barrier <PIPE_V>\n  return\n}\n" +
      irFunctionOf("  call @g() : () -> ()\n  call @g() : () -> ()\n");
  CHECK(patchedText(calledTwice, Opcode::PipeBarrier, 1) == "declined");
}

/// Assembly, as a front end that can write no step would see it.
class MuteSpelling final : public Spelling {
public:
  std::optional<std::string> statementFor(const SyncStep & /*step*/,
                                          const Module & /*module*/) const override {
    return std::nullopt;
  }
  std::optional<std::string> nameOf(Opcode /*opcode*/, const Module & /*module*/) const override {
    return std::nullopt;
  }
  bool hasModifiers() const override { return false; }
  std::vector<SourceStatement> statementsIn(llvm::StringRef text) const override {
    return spellingOf(Module()).statementsIn(text);
  }
};

FixResult fixedWith(const Spelling &spelling, llvm::StringRef text) {
  const Surroundings silent{llvm::nulls()};
  const ProgramRequest program{"test.pto"};
  const PreparedRun original({program, text, silent}, {.run = {.spelling = &spelling}}, silent);
  return fixProgram({text, program, original});
}

TEST_CASE("patch: fix inserts nothing in place of a step that the language lacks") {
  const std::string race = ".global x, f32[8]\n.tile %t, vec, f32[1, 8]\ntload %t, x\n"
                           "tadd %t, %t, %t\n";
  const FixResult result = fixedWith(MuteSpelling(), race);
  CHECK(result.text == race);
  REQUIRE(errorCodesOf(result.findings) == "pipe-race");
  CHECK(result.findings[0].help ==
        "insert a set and a wait of the flag mte2 -> v with id 0 before the tadd at line 4");
}

TEST_CASE("patch: fix removes a half that is one too many only if it cannot pair it") {
  const std::string stray = "nop\nset_flag mte2, v, 0\n";
  CHECK(fixedWith(spellingOf(Module()), stray).text == stray + "wait_flag mte2, v, 0\n");
  const FixResult result = fixedWith(MuteSpelling(), stray);
  CHECK(result.text == "nop\n");
  CHECK(result.removedStatements == 1);
  CHECK(result.findings.empty());
}

} // namespace
} // namespace ptovm::test
