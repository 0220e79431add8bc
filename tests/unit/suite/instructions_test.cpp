// Sweeps over the whole instruction table.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"
#include "tools/manual/reference.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <ostream>

namespace ptovm::test {
namespace {

bool exampleUses(const std::string &example, const OpcodeInfo &info) {
  for (const Module &module : modulesOfGoldenTest(example))
    for (const Instruction &instruction : module.code)
      if (instruction.opcode == info.opcode)
        return true;
  return false;
}

} // namespace

TEST_CASE("every instruction has a golden test whose example uses it") {
  const InstructionExamples examples(sourcePath("tests/golden/isa"));
  for (const OpcodeInfo &info : allOpcodes()) {
    INFO(info.mnemonic.str());
    CHECK(exampleUses(examples.textOf(info), info));
  }
}

TEST_CASE("each of the vendor's 161 mnemonics has a row") {
  const std::optional<std::string> path = sharedPath("reference/tile-mnemonics.txt");
  if (!path)
    return;
  const std::string text = contentsOf(*path);
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(text, names);
  CHECK(names.size() == 161);
  for (const llvm::StringRef name : names)
    CHECK_MESSAGE(
        llvm::is_contained(llvm::map_range(allOpcodes(), std::mem_fn(&OpcodeInfo::mnemonic)), name),
        name.str());
}

TEST_CASE("ptovm isa shows every row, and finds one by any spelling") {
  const llvm::json::Value list = llvm::cantFail(llvm::json::parse(runPtovm({"isa", "--json"}).out));
  REQUIRE(list.getAsArray()->size() == allOpcodes().size());
  for (const auto &[entry, info] : llvm::zip(*list.getAsArray(), allOpcodes()))
    CHECK(entry.getAsObject()->getString("mnemonic")->str() == info.mnemonic.str());

  CHECK(mentions(runPtovm({"isa", "pto.TADD"}).out, "tadd %d, %a, %b\n"));
  CHECK(mentions(runPtovm({"isa", "twait"}).out, "twait.<eq|ne|lt|le|gt|ge> signal, value"));
  CHECK(mentions(runPtovm({"isa", "tmatmul.acc"}).out, "\nExample:\n"));
  CHECK(runPtovm({"isa", "frob"}).status == 2);
}

TEST_CASE("the editors' grammar takes either separator in a mnemonic") {
  CHECK(mentions(runPtovm({"generate", "textmate"}).out, "|pipe[._]barrier|"));
}

} // namespace ptovm::test
