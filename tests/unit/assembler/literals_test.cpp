// An integer that its type cannot hold is reported, in both languages. A float is rounded.
#include "isa/module/disassembler.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

std::string printingConstant(const std::string &literal) {
  return formatText("func.func @f() {\n%a = arith.constant {}\npto.print ins(\"%d\", %a)\nreturn }",
                    literal);
}

} // namespace

TEST_CASE("a constant of PTO IR may fit its type as a signed or as an unsigned number") {
  const std::pair<const char *, const char *> cases[] = {
      {"255 : i8", "-1"},
      {"-128 : i8", "-128"},
      {"-1 : ui8", "255"},
      {"0xFFFF : i16", "-1"},
      {"4294967295 : i32", "-1"},
      {"-1 : i1", "1"},
      {"18446744073709551615 : i64", "-1"},
      {"-9223372036854775808 : index", "-9223372036854775808"},
      {"65519.0 : f16", "65504.0"},
      {"-1.0e9 : f16", "-inf"},
      {"0x7C00 : f16", "inf"},
      {"1.0e-20 : f16", "0.0"}};
  for (const auto &[literal, value] : cases)
    CHECK(runOnSource("run", printingConstant(literal)).out == std::string(value) + "\n");
}

TEST_CASE("a constant of PTO IR that does not fit is an error at its place") {
  for (const char *literal :
       {"256 : i8", "-129 : i8", "256 : ui8", "0x100 : i8", "65536 : i16", "4294967296 : i32",
        "-2147483649 : si32", "2 : i1", "18446744073709551615 : i8", "0x10000 : f16"}) {
    CAPTURE(literal);
    const std::string refusal = refusalOf(printingConstant(literal));
    CHECK(mentions(refusal, "test.pto:2:21"));
    CHECK(mentions(refusal, "cannot hold"));
  }
  for (const char *literal : {"-9223372036854775809 : i64", "18446744073709551616 : index"})
    CHECK(mentions(refusalOf(printingConstant(literal)), "at most 64 bits"));
}

TEST_CASE("so is a number in an attribute or a vector") {
  const char *segments = "%a = \"pto.alloc_tile\"() <{operandSegmentSizes = array<i8: 256, 0, 0>}> "
                         ": () -> !pto.tile_buf<vec, 1x8xf32>";
  for (const char *op : {"%a = \"arith.constant\"() <{value = 256 : i8}> : () -> i8",
                         "%a = arith.constant dense<[1, 256]> : vector<2xi8>",
                         "pto.barrier <PIPE_ALL> {any = 256 : i8}",
                         "pto.barrier <PIPE_ALL> {any = [1 : i8, 256 : i8]}", segments}) {
    CAPTURE(op);
    CHECK(
        mentions(refusalOf(formatText("func.func @f() { {}\nreturn }", op)), "i8 cannot hold 256"));
  }
}

TEST_CASE("in assembly a constant must fit the elements that it meets") {
  const std::string declarations =
      ".global b, i8[32]\n.global w, i32[1]\n.tile %b, vec, i8[1,32]\n";
  struct Case {
    const char *line;
    const char *fits;
    const char *overflows;
  };
  const Case cases[] = {{"stgm b[0], {}", "255", "256"},
                        {"stgm.i8 [%block], {}", "-128", "-129"},
                        {"stgm.bypass w[0], {}", "0xFFFFFFFF", "0x100000000"},
                        {"twait.eq w[0], {}", "-1", "1 << 32"},
                        {"tsetval %b[0, 0], {}", "255", "256"},
                        {"tsetval %b[0, 0], {}", "1", "1.5"},
                        {".tile %p, vec, i8[1,32], pad={}", "255", "256"},
                        {".tile %p, vec, f16[1,16], pad_bits={}", "0xFFFF", "0x10000"},
                        {"mov.f32 %r, f16_from_bits({})", "0xFC00", "0x13C00"}};
  for (const Case &each : cases) {
    CAPTURE(std::string(each.line));
    CHECK(refusalOf(declarations + formatText(each.line, each.fits)).empty());
    CHECK(mentions(refusalOf(declarations + formatText(each.line, each.overflows)), "test.pto:4:"));
  }
}

TEST_CASE("such an operand is a warning and is converted, but such a declaration is an error") {
  const CommandResult run =
      runOnSource("run", ".global b, i8[1]\nstgm b[0], 300\n.expect b[0] == 44");
  CHECK(run.status == 0);
  CHECK(mentions(run.err, "warning: stgm works on i8 here, which cannot hold 300: it becomes 44"));
  CHECK(runOnSource("run", ".global b, i8[1] = 300").status == 2);
}

TEST_CASE("a float that is too large for its type is an infinity") {
  CHECK(refusalOf(".global h, f16[1] = -1e9\n.tile %h, vec, f16[1,16], pad=-1e9\ntexpands %h, -1e9")
            .empty());
  CHECK(runOnSource("run", ".global h, f16[1] = -1e9", {"--show", "h"}).out == "h = -inf\n");
}

TEST_CASE("padding bits beyond the type's, which bytecode may hold, are not disassembled") {
  Module module = assembleText(".tile %p, vec, f16[1,16], pad=1");
  module.tiles.front().type.customPad |= 0x10000;
  CHECK(assembleText(disassemble(module)).tiles.front().type.customPad == 0x3C00);
}

} // namespace ptovm::test
