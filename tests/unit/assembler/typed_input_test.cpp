// What is typed against a finished module: statements in a session, and lone operands.
#include "assembler/text/operand_query.h"
#include "assembler/text/session.h"
#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "isa/module/printer.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

struct TypedInputBench {
  Module module = assembleText(encode(assembleText(R"(
.equ N = 4
.global x, i32[2,N]
.tile %t, vec, i32[2,8], count=2
.func bump
    add %n, %n, 1
.endfunc
    view %v, x
)")));
  Session session;

  /// The new instructions, a line each, or the errors.
  std::string type(llvm::StringRef text) {
    Addition addition = session.add(module, text, CoreKind::Vector);
    if (!addition.assembly.ok())
      return renderToString(addition.assembly.diagnostics, addition.assembly.module.sources);
    module = std::move(addition.assembly.module);
    std::string lines;
    for (CodeIndex index : IdRange(addition.begin, addition.end))
      lines += Printer(module).instruction(module.code[index]) + "\n";
    return lines;
  }

  TypedOperand operand(llvm::StringRef text) const {
    return llvm::cantFail(parseTypedOperand(module, text));
  }
};

} // namespace

TEST_CASE_FIXTURE(TypedInputBench, "typed statements append, and see the program's names") {
  const std::string before = Printer(module).instruction(module.code.front());
  CHECK(type("stgm %v[0, N - 1], %n") == "stgm %v[0, 3], %n\n");
  CHECK(type("call bump") == "call bump\n");
  CHECK(type(".tile %u, vec, i32[1,8]").empty());
  CHECK(module.tiles.back().address == 128);
  CHECK(Printer(module).instruction(module.code.front()) == before);
  CHECK(module.launches.size() == 1);
}

TEST_CASE_FIXTURE(TypedInputBench, "macros and constants carry over, unless their input failed") {
  CHECK(type(".macro put v\nmov %a, \\v + K + S\n.endm").empty());
  CHECK(type(".equ K = 10\n.set S = 1").empty());
  CHECK(type(".set S = S + 1").empty());
  CHECK(type("put 100") == "mov %a, 112\n");
  CHECK(mentions(type(".macro lost\n.endm\n.set S = 50\nbad"), "unknown instruction 'bad'"));
  CHECK(mentions(type("lost"), "unknown instruction 'lost'"));
  CHECK(type("put 0") == "mov %a, 12\n");
}

TEST_CASE_FIXTURE(TypedInputBench, "a session refuses what the core or the module cannot take") {
  CHECK(mentions(type("set_flag m, fix, 0"), "a vector core lacks"));
  CHECK(mentions(type(".core cube"), "only in a program's file"));
  CHECK(mentions(type("mov %a, %never"), "never written"));
  CHECK(session.add(module, ".ranks 2", CoreKind::Vector).reconfigures);
  CHECK_FALSE(session.add(module, "nop", CoreKind::Vector).reconfigures);
}

TEST_CASE("input is complete once every block is closed") {
  CHECK(Session::isComplete("nop ; .for"));
  CHECK_FALSE(Session::isComplete(".macro m\n.for %i, 0, 2\n.endfor"));
  CHECK(Session::isComplete("top: .FOR %i, 0, 2\n.if 1\n.endif\n.endfor"));
}

TEST_CASE_FIXTURE(TypedInputBench, "a shown operand is a constant part of a global") {
  CHECK(formatOperand(module, llvm::cantFail(parseShownTensor(module, " x[1, :N/2]@0"))) ==
        "x[1, 0:2]@0");
  auto refusal = [&](llvm::StringRef text) {
    return llvm::toString(parseShownTensor(module, text).takeError());
  };
  CHECK(mentions(refusal("xx"), "did you mean 'x'"));
  CHECK(mentions(refusal("x[0]"), "2 dimensions"));
  CHECK(mentions(refusal("x[%n, 0]"), "expected a constant"));
  CHECK(mentions(refusal("x junk"), "unexpected 'junk'"));
  CHECK(mentions(refusal(""), "expected a tensor"));
}

TEST_CASE_FIXTURE(TypedInputBench, "a typed operand is whatever its name stands for") {
  CHECK(formatOperand(module, std::get<Value>(operand("%n + N"))) == "%n + 4");
  CHECK(formatOperand(module, std::get<TensorRef>(operand("%v[%n, :]"))) == "%v[%n, :]");
  const auto slice = std::get<TileSlice>(operand("%t[1][0, 2:+3]"));
  CHECK(slice.slot == Value::ofInteger(1));
  CHECK(slice.subscripts.at(1).kind == Subscript::Kind::Length);
  CHECK(mentions(llvm::toString(parseTypedOperand(module, "%nn").takeError()), "mean '%n'"));
}

} // namespace ptovm::test
