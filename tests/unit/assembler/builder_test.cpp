#include "assembler/builder/module_builder.h"
#include "isa/diag/render.h"
#include "isa/module/disassembler.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ptovm::test {
namespace {

struct BuilderBench {
  ModuleBuilder builder{AssemblyOptions{}};
  LocationId here = builder.addLocation({.file = builder.addFile("made.pto", ""), .line = 1});

  BuilderBench() { builder.beginSection(builder.addKernel({.name = "main"}), {}); }

  TileDecl rowTile(const std::string &name) const {
    const Extent shape{1, 8};
    return {.name = name,
            .type = usualTileType(builder.module().profile(), Space::Vec, ElementType::F32, shape),
            .valid = shape};
  }
};

Opcode opcodeSpelled(llvm::StringRef spelling) {
  return llvm::cantFail(findMnemonic(spelling)).opcode;
}

} // namespace

TEST_CASE("every row is found under each spelling of its mnemonic") {
  for (const OpcodeInfo &row : allOpcodes()) {
    std::string underscores = row.mnemonic.upper();
    std::ranges::replace(underscores, '.', '_');
    std::string dots = row.mnemonic.str();
    std::ranges::replace(dots, '_', '.');
    CAPTURE(dots);
    CHECK(opcodeSpelled(underscores) == row.opcode);
    CHECK(opcodeSpelled("pto." + dots) == row.opcode);
    if (row.family == "Between devices" && !row.mnemonic.starts_with("comm."))
      CHECK(opcodeSpelled("comm." + dots) == row.opcode);
  }
}

TEST_CASE("no modifier of a row turns its mnemonic into another row's") {
  for (const OpcodeInfo &row : allOpcodes()) {
    for (const AttributeSpec &spec : signatureOf(row.opcode).attributes) {
      const AttributeInfo &info = infoOf(spec.attribute);
      const llvm::StringRef words = info.style == AttributeStyle::Switch   ? info.key
                                    : info.style == AttributeStyle::Suffix ? info.words
                                                                           : "";
      llvm::SmallVector<llvm::StringRef> modifiers;
      llvm::SplitString(words, modifiers);
      for (const llvm::StringRef modifier : modifiers) {
        const std::string spelling = row.mnemonic.str() + "." + modifier.str();
        CAPTURE(spelling);
        CHECK(opcodeSpelled(spelling) == row.opcode);
      }
    }
  }
}

TEST_CASE("comm. tells a collective from the tile instruction of its name") {
  CHECK(infoOf(opcodeSpelled("tgather")).mnemonic == "tgather");
  CHECK(infoOf(opcodeSpelled("PTO.COMM.TGATHER")).mnemonic == "comm.tgather");
  CHECK(opcodeSpelled("tbroadcast") == opcodeSpelled("comm.tbroadcast"));
}

TEST_CASE_FIXTURE(BuilderBench, "emit chooses the form and fills what is left out") {
  const TileRef tile{builder.addPlacedTile(rowTile("t"))};
  const Value reg = Value::ofRegister(builder.addRegister("r"));
  builder.emit(Opcode::Addr, {reg, tile}, here);
  builder.emit(Opcode::Assert, {reg}, here);
  builder.emit(Opcode::Print, {std::string("{} {}"), reg, reg}, here);
  builder.endBody(here);
  const Assembly assembly = std::move(builder).finish();
  REQUIRE(assembly.ok());
  const std::vector<Instruction> &code = assembly.module.code;
  REQUIRE(code.size() == 4);
  CHECK(code[0].form == 1);
  CHECK(code[1].operands == std::vector<Operand>{reg, Absent{}});
  CHECK(code[2].operands.size() == 3);
  CHECK(code[3].opcode == Opcode::Halt);
}

TEST_CASE_FIXTURE(BuilderBench, "misuse of the builder becomes a diagnostic") {
  std::string expected;
  SUBCASE("operands") {
    builder.emit(Opcode::Mov, {Value::ofInteger(1), Value::ofInteger(2)}, here);
    expected = "fit no form of mov";
  }
  SUBCASE("attribute") {
    builder.emit(Opcode::Nop, {}, here, {{Attribute::Relu}});
    expected = "nop takes no relu";
  }
  SUBCASE("label") {
    builder.emit(Opcode::Jmp, {ModuleBuilder::target(builder.newLabel())}, here);
    expected = "never defined";
  }
  const Assembly assembly = std::move(builder).finish();
  CHECK(mentions(renderToString(assembly.diagnostics, assembly.module.sources), expected));
}

TEST_CASE_FIXTURE(BuilderBench, "a name that is taken gets a number, and any name can be spelled") {
  builder.addPlacedTile(rowTile("x"));
  for (const char *name : {"x", "x", "rank", "0#1"})
    builder.emit(Opcode::Mov, {Value::ofRegister(builder.addRegister(name)), Value{}}, here);
  const Assembly assembly = std::move(builder).finish();
  REQUIRE(assembly.ok());
  CHECK(mentions(disassemble(assembly.module, Locations::Omit),
                 "    mov %x.1, 0\n    mov %x.2, 0\n    mov %rank.1, 0\n    mov %`0#1`, 0\n"));
}

} // namespace ptovm::test
