#include "isa/analysis/free_flags.h"
#include "isa/analysis/places.h"
#include "isa/support/format.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

CodeIndex indexOfNop(const Module &module) {
  return static_cast<CodeIndex>(std::ranges::find(module.code, Opcode::Nop, &Instruction::opcode) -
                                module.code.begin());
}

/// At the `nop`, or -1. The program ends with a use of every id, so that none is free by its name.
int freeIdAtNop(std::string source) {
  for (int id = 0; id < 6; ++id)
    source += formatText("set_flag mte2, v, {}\nwait_flag mte2, v, {}\n", id, id);
  const Module module = assembleText(source);
  const std::optional<uint8_t> id =
      FreeFlags().idAt(module, Pipe::MTE2, Pipe::V, indexOfNop(module));
  return id ? *id : -1;
}

TEST_CASE("free flags: an id must be down on every path") {
  const std::string set = "set_flag mte2, v, 0\n";
  const std::string wait = "wait_flag mte2, v, 0\n";
  CHECK(freeIdAtNop(set + wait + "nop\n") == 0);
  CHECK(freeIdAtNop(set + "beq %block, 0, on\n" + wait + "on: nop\n") == 1);
  CHECK(freeIdAtNop("top: nop\n" + set + "beq %block, 1, top\n" + wait) == 1);
  CHECK(freeIdAtNop("set_flag mte2, v, %block\nnop\n") == -1);
  CHECK(freeIdAtNop(".kernel a\n" + set + ".kernel b\nnop\n" + wait) == 1);
}

TEST_CASE("free flags: a call returns to its own caller, and recursion hides what it names") {
  const std::string set = "set_flag mte2, v, 0\n";
  const std::string wait = "wait_flag mte2, v, 0\n";
  CHECK(freeIdAtNop(".func f\nret\n.endfunc\n" + set + "call f\n" + wait + "call f\nnop\n") == 0);
  CHECK(freeIdAtNop(".func f\n" + set + "ret\n.endfunc\ncall f\nnop\n" + wait) == 1);
  CHECK(freeIdAtNop(".func f\nbeq %block, 0, out\ncall f\n" + set +
                    "out: ret\n.endfunc\ncall f\nnop\n") == 1);
}

TEST_CASE("places: a jump back is a loop only if the code comes round to it") {
  const Module loop = assembleText("dsb\ntop: nop\nbeq %block, 1, top\ndsb\n");
  CHECK(isInLoop(loop, indexOfNop(loop)));
  CHECK(loopsIn(loop, codeRangesOf(loop).front()) ==
        std::vector<CodeRange>{{CodeIndex{1}, CodeIndex{3}}});

  const Module detour = assembleText("jmp far\nback: nop\nhalt\nfar: jmp back\n");
  CHECK(!isInLoop(detour, indexOfNop(detour)));
  CHECK(loopsIn(detour, codeRangesOf(detour).front()).empty());
}

} // namespace
} // namespace ptovm::test
