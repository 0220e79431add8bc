#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "isa/module/printer.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

namespace ptovm::test {

TEST_CASE("the spellings that only other front ends need survive disassembly") {
  const Module module = assembleText(R"(
.scratch unbounded
.shapes loose
.equ inf = 3
.global `a-b`, f32[0], grow=on
.global none, f32[4] = {-nan, -INF, -0.0, f64_from_bits(0x7FF8000000000123)}
.global mixed, i64[3] = {(%rank - (1 - %ranks)) * -2, - -%rank, (%rank ? 1 : 2) ? ~%rank : 1 << 63}
.tile %big, vec, f32[1024,1024], pad=-1.5
.tile %handle, vec, f32[3,5], at=none, within=[16,64], valid=[0,0], pad=nan
.tile %boxes, mat, f16[32,32], layout=zn, fractal=1024, pad_bits=0
.view %v, f16, dims=3, layout=dn
.fifo %ring, v2c, slot_size=512, slots=4, local_slots=1, flag=6
.entry `my kernel`
.arg %`0`, f32*
.arg %n, i32, name="count \"n\""
.core unified, block=1, sub=0, rank=0
`odd label`:
    view.f16 %v, [%`0` - 8]@(%n + 1), shape=[1, %n + 2, 3], layout=dn
    dcci.entire `none`
    print "tab\t quote\" \\ \x01 ; 中文"
    call `odd label`
    bne %n, 0, `odd label`
.kernel first
.exit keep
.kernel second
.exit flush
.launch second, first, `my kernel`, second
.expect none[1:] == {1, 2.5, nan}, rtol=1e-3
.allow vendor-order, pipe-race
)");
  CHECK((encode(assembleText(disassemble(module))) == encode(module)));
}

TEST_CASE("a line added to a disassembly has a place of its own, and the others keep theirs") {
  const Module original = assembleText("\n\n\nnop\n");
  std::string text = disassemble(original);
  text.insert(text.find("    nop"), "    dsb.ddr\n");
  const Module edited = assembleText(text);
  auto placeOfCode = [&](uint32_t index) {
    return edited.sources.locations[edited.code[CodeIndex{index}].location];
  };
  CHECK(placeOfCode(0).lineText == "    dsb.ddr");
  CHECK(placeOfCode(1).lineText == "nop");
  CHECK(placeOfCode(1).line == 4);
}

TEST_CASE("an instruction prints as it would be written") {
  const std::string lines[] = {"tload %t[%i - 1], x[%i, 0:+8], wait=%e, record=%e",
                               "cvt.f16.i32.floor %i, 3, sat=on", "ldgm.i8 %i, [%i + 4]"};
  for (const std::string &line : lines) {
    const Module module = assembleText(line + R"(
mov %i, 0
.global x, f32[2,8]
.tile %t, vec, f32[1,8], count=2
.event %e, mte2, s)");
    CHECK(Printer(module).instruction(module.code.front()) == line);
  }
}

} // namespace ptovm::test
