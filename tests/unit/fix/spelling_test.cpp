// Every kind of step, in both languages, must assemble to the instruction that it stands for.
#include "assembler/spelling_of.h"
#include "isa/module/disassembler.h"
#include "isa/module/phrasebook.h"
#include "isa/module/sync_steps.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm::test {
namespace {

using SpelledKind = SyncStep::Kind;

/// A program with a place for statements. It computes `%slot`, and stores to one word.
struct SpellingHost {
  llvm::StringLiteral head;
  llvm::StringLiteral tail;

  Module with(llvm::StringRef statements, Arch arch) const {
    return assembleText(formatText("{}{}\n{}", head, statements, tail), {.product = Product{arch}});
  }
};

constexpr SpellingHost assemblyHost{".global x, i32[16]\nand %slot, %block, 1\nstgm x[%slot], 1\n",
                                    ""};
constexpr SpellingHost ptoIrHost{R"(func.func @f(%x: !pto.ptr<i32>, %n: index) {
  %c1 = arith.constant 1 : index
  %v = arith.constant 7 : i32
  %slot = arith.andi %n, %c1 : index
  pto.store_scalar %v, %x[%slot] : !pto.ptr<i32>, i32
)",
                                 "  return\n}\n"};

CodeIndex firstOfOpcode(const Module &module, Opcode opcode) {
  const auto found = std::ranges::find(module.code, opcode, &Instruction::opcode);
  REQUIRE(found != module.code.end());
  return static_cast<CodeIndex>(found - module.code.begin());
}

/// The disassembly of the steps that its statements become, or "refused".
std::string reassembled(const SpellingHost &host, SyncStep step, std::optional<Opcode> model = {},
                        Arch arch = Arch::A5) {
  const Module bare = host.with("", arch);
  if (model)
    step.model = firstOfOpcode(bare, *model);
  const auto statements = spell(step, bare, spellingOf(bare));
  if (!statements)
    return "refused";
  const std::string listing = disassemble(host.with(llvm::join(*statements, "\n"), arch));
  std::vector<std::string> steps;
  for (const llvm::StringRef line : llvm::split(listing, '\n')) {
    const llvm::StringRef statement = line.split('#').first.trim();
    for (const llvm::StringRef start :
         {"set_", "wait_", "get_buf", "rls_buf", "pipe_barrier", "dsb", "dcci"})
      if (statement.starts_with(start))
        steps.push_back(statement.str());
  }
  return llvm::join(steps, "; ");
}

TEST_CASE("spelling: each step becomes its instruction, in assembly and in PTO IR") {
  using enum SpelledKind;
  for (const SpellingHost *host : {&assemblyHost, &ptoIrHost}) {
    INFO(host->head.str());
    const auto made = [&](const SyncStep &step, std::optional<Opcode> model = {}) {
      return reassembled(*host, step, model);
    };
    CHECK(made({SetFlag, Pipe::MTE2, Pipe::V, 0, 3}) == "set_flag mte2, v, 3");
    CHECK(made({WaitFlag, Pipe::S, Pipe::MTE3, 0, 5}) == "wait_flag s, mte3, 5");
    CHECK(made({SetFlag, Pipe::V, Pipe::MTE3}, Opcode::And) == "set_flag v, mte3, %slot");
    CHECK(made({WaitFlag, Pipe::V, Pipe::MTE3}, Opcode::And) == "wait_flag v, mte3, %slot");
    CHECK(made({Handover, Pipe::MTE2, Pipe::V, 0, 1}) ==
          "set_flag mte2, v, 1; wait_flag mte2, v, 1");
    CHECK(made({Handover, Pipe::MTE2, Pipe::V}) == "pipe_barrier all");
    for (const uint8_t mode : std::initializer_list<uint8_t>{0, 1, 2, 4}) {
      CHECK(made({SetCross, Pipe::MTE3, {}, mode, 7}) ==
            formatText("set_cross_core mte3, {}, 7", mode));
      CHECK(made({WaitCross, Pipe::V, {}, mode, 7}) ==
            formatText("wait_cross_core {}, 7, pipe=v", mode));
    }
    CHECK(reassembled(*host, {WaitCross, Pipe::S, {}, 2, 7}, {}, Arch::A2A3) ==
          "wait_cross_core 2, 7");
    CHECK(made({SetCross, Pipe::MTE3, {}, 2}, Opcode::And) == "set_cross_core mte3, 2, %slot");
    CHECK(made({GetBuf, Pipe::MTE2, {}, 0, 9}) == "get_buf mte2, 9");
    CHECK(made({RlsBuf, Pipe::V, {}, 1, 9}) == "rls_buf v, 9, mode=nonblocking");
    CHECK(made({GetBuf, Pipe::V, {}, 1}, Opcode::And) == "get_buf v, %slot, mode=nonblocking");
    CHECK(made({RlsBuf, Pipe::V}, Opcode::And) == "rls_buf v, %slot");
    CHECK(made({PipeBarrier, Pipe::MTE3}) == "pipe_barrier mte3");
    CHECK(made(drainStep) == "pipe_barrier all");
    CHECK(made({Dcci}) == "dcci.entire");
  }
  CHECK(reassembled(assemblyHost, {Dcci}, Opcode::Stgm) == "dcci x[%slot]");
  CHECK(reassembled(assemblyHost, fenceStep) == "dsb.ddr");
  // The IR has no `dsb` without the barrier.
  CHECK(reassembled(ptoIrHost, fenceStep) == "pipe_barrier all; dsb.ddr");
}

TEST_CASE("spelling: a step that cannot be written is refused") {
  using enum SpelledKind;
  for (const SpellingHost *host : {&assemblyHost, &ptoIrHost}) {
    INFO(host->head.str());
    CHECK(reassembled(*host, {SetFlag, Pipe::MTE2, Pipe::V}) == "refused");
    CHECK(reassembled(*host, {Handover, Pipe::M, Pipe::MTE3, 0, 1}) == "refused");
    CHECK(reassembled(*host, {PipeBarrier, Pipe::S}) == "refused");
    CHECK(reassembled(*host, {Dcci}, Opcode::And) == "refused");
    CHECK(reassembled(*host, {SetCross, Pipe::MTE3, {}, 4, 1}, {}, Arch::A2A3) == "refused");
    CHECK(reassembled(*host, {GetBuf, Pipe::V, {}, 0, 1}, {}, Arch::A2A3) == "refused");
  }
  CHECK(reassembled(ptoIrHost, {Dcci}, Opcode::Stgm) == "refused");
  CHECK(reassembled(ptoIrHost, {WaitCross, Pipe::V, {}, 2, 1}, {}, Arch::A2A3) == "refused");
}

TEST_CASE("spelling: PTO IR names an id only by the value that holds it") {
  const auto waitWithIdOf = [](llvm::StringRef ops, Opcode model) {
    const Module module = ptoIrHost.with(ops, Arch::A2A3);
    return Phrasebook(module, &spellingOf(module))
        .quote({SpelledKind::WaitFlag, Pipe::V, Pipe::MTE3, 0, {}, firstOfOpcode(module, model)});
  };
  CHECK(waitWithIdOf("%a = arith.addi %n, %c1 : index %b = arith.xori %a, %c1 : index",
                     Opcode::Xor) == "`pto.wait_flag_dyn[<PIPE_V>, <PIPE_MTE3>, %b]`");
  CHECK(waitWithIdOf("%a = arith.addi %n, %c1 : index pto.set_flag_dyn[<PIPE_V>, <PIPE_MTE3>, %n]",
                     Opcode::SetFlag) == "`pto.wait_flag_dyn[<PIPE_V>, <PIPE_MTE3>, %n]`");
  const std::string inWords = "a wait for the flag v -> mte3 with the id from line 6";
  CHECK(waitWithIdOf("pto.set_flag_dyn[<PIPE_V>, <PIPE_MTE3>, // not %v\n%n]", Opcode::SetFlag) ==
        inWords);
  // The remainder is only a step on the way to the quotient.
  CHECK(waitWithIdOf("%q = arith.floordivsi %n, %slot : index", Opcode::Rem) == inWords);
}

TEST_CASE("spelling: each name of an instruction is an op of PTO IR") {
  const Module module = ptoIrHost.with("", Arch::A5);
  for (const OpcodeInfo &info : allOpcodes())
    if (const std::optional<std::string> name = spellingOf(module).nameOf(info.opcode, module))
      CHECK_MESSAGE(refusalOf(formatText("{}{}\n{}", ptoIrHost.head, *name, ptoIrHost.tail))
                            .find("unknown op") == std::string::npos,
                    *name);
  CHECK(spellingOf(module).nameOf(Opcode::TLoad, module) == "pto.tload");
  CHECK(!spellingOf(module).nameOf(Opcode::StgmBypass, module));
}

std::string irWithTile(llvm::StringRef ops) {
  return formatText(R"(!tile = !pto.tile_buf<vec, 1x8xf32>
!row = !pto.partition_tensor_view<1x8xf32>
func.func @f(%x: !row, %y: !row, %n: index) {
  %t = pto.alloc_tile : !tile
{}  return
}
)",
                    ops);
}

constexpr llvm::StringLiteral irLoad = "  pto.tload ins(%x : !row) outs(%t : !tile)\n";
constexpr llvm::StringLiteral irStore = "  pto.tstore ins(%t : !tile) outs(%y : !row)\n";

TEST_CASE("spelling: the help of a finding in PTO IR is in PTO IR, from bytecode too") {
  const auto reportOn = [](const std::string &program, std::vector<std::string> options) {
    options.insert(options.end(), {"--arg", "n=0", "--allow", "input"});
    return runOnSource("run", program, options).err;
  };
  const std::string race = irWithTile(irLoad.str() + irStore.str());
  const std::string pair = "help: insert `pto.set_flag[<PIPE_MTE2>, <PIPE_MTE3>, <EVENT_ID0>]` and "
                           "`pto.wait_flag[<PIPE_MTE2>, <PIPE_MTE3>, <EVENT_ID0>]` before the "
                           "pto.tstore at line 6\n";
  CHECK(mentions(reportOn(race, {"--sync", "manual"}), pair));
  CHECK(
      mentions(reportOn(runOnSource("asm", race, {"--sync", "manual", "-o", "-"}).out, {}), pair));
  CHECK(mentions(reportOn(race, {"--blocks", "2"}),
                 "`pto.sync.set` and `pto.sync.wait`, `pto.syncall`, or"));
  CHECK(mentions(
      reportOn(irWithTile("pto.wait_flag[<PIPE_V>, <PIPE_MTE3>, <EVENT_ID2>]\n"), {"--no-check"}),
      "insert `pto.set_flag[<PIPE_V>, <PIPE_MTE3>, <EVENT_ID2>]` where"));
  CHECK(mentions(reportOn(irWithTile("pto.tabs ins(%t : !tile) outs(%t : !tile)\n"), {}),
                 "`pto.texpands` or `pto.tfillpad`"));
}

TEST_CASE("spelling: fix removes a stray wait whose set it cannot spell") {
  const std::string wait = "  pto.wait_flag_dyn[<PIPE_V>, <PIPE_MTE3>,\n                    %n]\n";
  const std::string work = "  pto.texpands ins(%one : f32) outs(%t : !tile)\n";
  const std::string one = "  %one = arith.constant 1.0 : f32\n";
  const CommandResult fixed =
      runOnSource("fix", irWithTile(one + work + wait), {"--arg", "n=1", "-o", "-"});
  INFO(fixed.err);
  CHECK(fixed.out == irWithTile(one + work));
  CHECK(mentions(fixed.err, "fixed by removing 1 statement"));
}

} // namespace
} // namespace ptovm::test
