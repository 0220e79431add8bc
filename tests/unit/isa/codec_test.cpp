#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm::test {
namespace {

constexpr size_t bytecodeHeaderBytes = 28;

std::string bytecodeFixture(const std::string &name) {
  return contentsOf(sourcePath("tests/bytecode/" + name));
}

/// What bytecode stores of each row, in the form of numbers.txt. Each line may only grow.
std::vector<std::string> storedNumbers() {
  std::vector<std::string> lines;
  for (const OpcodeInfo &row : allOpcodes()) {
    std::string line = formatText("opcode {} {}", indexOf(row.opcode), row.mnemonic);
    for (const OperandForm &form : signatureOf(row.opcode).forms) {
      line += " (";
      for (const OperandSpec &spec : form.operands)
        line.append(line.ends_with("(") ? "" : " ")
            .append(wordAt(operandKindWords, indexOf(spec.kind)));
      line += ")";
    }
    lines.push_back(line);
  }
  for (const AttributeInfo &info : allAttributes())
    lines.push_back(
        formatText("attribute {} {} {}", indexOf(info.attribute), info.key, info.words));
  for (const CodeInfo &info : allCodes())
    lines.push_back(formatText("code {} {}", indexOf(info.code), info.name));
  return lines;
}

} // namespace

TEST_CASE("a file of version 1 still loads, runs and means what its source says") {
  const std::string bytes = bytecodeFixture("version1.ptob");
  const Module module = assembleText(bytes);
  CHECK(disassemble(module, Locations::Omit) ==
        disassemble(assembleText(bytecodeFixture("version1.pto")), Locations::Omit));
  CHECK((encode(module) == encode(assembleText(bytecodeFixture("version2.ptob")))));
  const CommandResult run = runPtovm({"run", sourcePath("tests/bytecode/version1.ptob")});
  CHECK(run.status == 0);
  CHECK(mentions(run.out, "rank 1 has 2.5"));
}

TEST_CASE("a file of version 2 loads whole") {
  for (const char *name : {"version2.ptob", "version2-entry.ptob"}) {
    const std::string bytes = bytecodeFixture(name);
    CHECK(bytes[8] == 2);
    // Later versions only add fields, which are all zero here but for the count of vector cores.
    std::string old = bytes.substr(bytecodeHeaderBytes);
    Module module = assembleText(bytes);
    for (Kernel &kernel : module.kernels)
      CHECK(std::exchange(kernel.subs, 0) == 2);
    std::string current = encode(module).substr(bytecodeHeaderBytes);
    std::erase(old, '\0');
    std::erase(current, '\0');
    CHECK((current == old));
  }
  CHECK(mentions(runPtovm({"run", sourcePath("tests/bytecode/version2.ptob")}).out,
                 "rank 1 has 2.5"));
}

TEST_CASE("a file of version 3 loads whole, runs and means what its source says") {
  const std::string bytes = bytecodeFixture("version3.ptob");
  REQUIRE(bytes[8] == 3);
  const Module module = assembleText(bytes);
  CHECK(module.variables.size() == 3);
  CHECK(disassemble(module, Locations::Omit) ==
        disassemble(assembleText(bytecodeFixture("version3.pto")), Locations::Omit));
  CHECK(runOnSource("run", bytes).out == "-20 has 29 ones, which make 536870912\n");
}

TEST_CASE("a file of version 4 loads whole, runs and means what its source says") {
  const std::string bytes = bytecodeFixture("version4.ptob");
  REQUIRE(bytes[8] == 4);
  const Module module = assembleText(bytes);
  CHECK(module.card == Card::Ascend910B3);
  CHECK(module.kernels.front().subs == 2);
  CHECK(disassemble(module, Locations::Omit) ==
        disassemble(assembleText(bytecodeFixture("version4.pto")), Locations::Omit));
  CHECK(mentions(runOnSource("run", bytes).err, "1 expectation checked, no findings"));
}

TEST_CASE("a file of version 5 loads whole, runs and means what its source says") {
  const std::string bytes = bytecodeFixture("version5.ptob");
  REQUIRE(bytes[8] == 5);
  Module module = assembleText(bytes);
  CHECK((encode(module) == bytes));
  CHECK(module.kernels.front().subs == 1);
  CHECK(module.kernels.front().sync == SyncMode::AscendC);
  CHECK(module.kernels.back().sync == SyncMode::Tensors);
  CHECK(disassemble(module, Locations::Omit) ==
        disassemble(assembleText(bytecodeFixture("version5.pto")), Locations::Omit));
  CHECK(mentions(runOnSource("run", bytes).err, "2 expectations checked, no findings"));

  for (const uint32_t subs : {0U, 3U}) {
    module.kernels.front().subs = subs;
    CHECK(mentions(refusalOf(encode(module)), "count of vector cores"));
  }
}

TEST_CASE("no damage to what version 3 added gets past the verifier and harms a run") {
  const std::string payload = bytecodeFixture("version3.ptob").substr(bytecodeHeaderBytes);
  size_t refused = 0;
  for (size_t index = 0; index < payload.size(); ++index)
    for (const char byte : {'\x00', '\x01', '\x7F'}) {
      std::string changed = payload;
      changed[index] = byte;
      const CommandResult run = runOnSource("run", sealBytecode(changed, 3));
      CHECK_MESSAGE(run.status <= 2, run.err);
      refused += run.status == 2 && index > payload.rfind("table") ? 1U : 0U;
    }
  CHECK(refused > 50);
}

TEST_CASE("an entry of version 1 gets the roles, the pairing and the language of its source") {
  const std::string old = bytecodeFixture("version1-entry.ptob");
  REQUIRE(old[8] == 1);
  CHECK(
      (encode(assembleText(old)) == encode(assembleText(bytecodeFixture("version2-entry.ptob")))));

  const std::string source = bytecodeFixture("version1-entry.pto");
  for (const std::string &program :
       {old, bytecodeFixture("version2-entry.ptob"), source, disassemble(assembleText(source)),
        bytecodeFixture("version1-entry.disasm")}) {
    const CommandResult run = runOnSource("run", program, {"--ranks", "2", "--blocks", "3"});
    CHECK_MESSAGE(run.status == 0, run.err);
    CHECK(llvm::count(run.out, '\n') == 12);
    CHECK(mentions(run.out, "rank 0 of 2, block 1 of 3, sub 0, table 0"));
    CHECK(mentions(run.out, "rank 1 of 2, block 2 of 3, sub 1, table 0"));
    CHECK(mentions(run.err, "[sync-auto]"));
  }
}

TEST_CASE("bytecode and disassembly keep that one block was asked for") {
  const auto assumesBlocks = [](const std::string &program) {
    const CommandResult run = runOnSource("run", program);
    REQUIRE(run.status == 0);
    return llvm::StringRef(run.err).contains("[blocks]");
  };
  const Module silent = assembleText("mov %n, %blocks");
  CHECK(assumesBlocks(encode(silent)));
  CHECK(assumesBlocks(disassemble(silent)));
  CHECK(assumesBlocks(".if 0\n.blocks 1\n.endif\nmov %n, %blocks"));
  for (const Module &stated : {assembleText(".blocks 1\nmov %n, %blocks"),
                               assembleText("mov %n, %blocks", {.blocks = 1})}) {
    CHECK_FALSE(assumesBlocks(encode(stated)));
    CHECK_FALSE(assumesBlocks(disassemble(stated)));
  }
}

TEST_CASE("bytecode is the same wherever the standard library lies, and points at this host's") {
  const ScratchFolder folder;
  const auto assembleWith = [&](const std::string &library, llvm::StringRef contents) {
    folder.write(library + "/outer.pto", ".include \"inner/most.pto\"\n");
    folder.write(library + "/inner/most.pto", "\nnop\n");
    Assembly assembly = assemble(contents, "test.pto", {.standardLibrary = folder.path(library)});
    REQUIRE(assembly.ok());
    return std::move(assembly.module);
  };
  const Module here = assembleWith("here", ".include <outer.pto>");
  const Module there = assembleWith("over/./thère/", ".include <outer.pto>");
  CHECK((encode(here) == encode(there)));
  CHECK(disassemble(here) == disassemble(there));
  CHECK(mentions(disassemble(here), "\"<stdlib>/inner/most.pto\""));

  for (const Module &module :
       {here, assembleWith("here", encode(there)), assembleWith("here", disassemble(there))}) {
    const SourceLocation &place = module.sources.locations[module.code.front().location];
    CHECK(module.sources.files[place.file].path == folder.path("here/inner/most.pto"));
    CHECK(place.line == 2);
  }
}

TEST_CASE("the command stores no path of the standard library") {
  const CommandResult result = runOnSource("asm", ".include <collectives.pto>\nnop", {"-o", "-"});
  REQUIRE(result.status == 0);
  CHECK(llvm::StringRef(result.out).contains("<stdlib>/barrier.pto"));
  CHECK_FALSE(llvm::StringRef(result.out).contains("/stdlib/"));
}

TEST_CASE("nothing that bytecode stores is renumbered") {
  const std::string text = bytecodeFixture("numbers.txt");
  llvm::SmallVector<llvm::StringRef> listed;
  llvm::SplitString(text, listed, "\n");
  llvm::erase_if(listed, [](llvm::StringRef line) { return line.starts_with("#"); });
  const std::vector<std::string> current = storedNumbers();
  auto extends = [](llvm::StringRef line, llvm::StringRef old) {
    return line.consume_front(old) && (line.empty() || line.starts_with(" "));
  };
  for (llvm::StringRef old : listed)
    CHECK_MESSAGE(llvm::any_of(current, [&](llvm::StringRef line) { return extends(line, old); }),
                  "old files rely on: ", old.str());
  CHECK(listed.size() > 200);
}

TEST_CASE("bytecode that is cut short, changed or newer is refused as such") {
  const std::string bytes = encode(assembleText("mov %a, 1"));
  for (size_t size = 1; size < bytes.size(); ++size)
    CHECK(mentions(refusalOf(bytes.substr(0, size)), "truncated"));
  for (size_t index = bytecodeHeaderBytes - 8; index < bytes.size(); ++index) {
    std::string changed = bytes;
    changed[index] ^= 0x10;
    CHECK(mentions(refusalOf(changed), "checksum"));
  }
  CHECK(mentions(refusalOf(bytes + "x"), "corrupt"));
  std::string newer = bytes;
  newer[8] = 6;
  CHECK(mentions(refusalOf(newer), "version 6, newer than version 5"));
  newer[8] = 0;
  CHECK(mentions(refusalOf(newer), "there is no version 0"));
}

TEST_CASE("damage behind a right checksum is refused, or leaves a module that can be printed") {
  std::string name;
  SUBCASE("version 1") { name = "version1.ptob"; }
  SUBCASE("version 1, with roles to recover") { name = "version1-entry.ptob"; }
  SUBCASE("version 2") { name = "version2-entry.ptob"; }
  const std::string bytes = bytecodeFixture(name);
  const auto version = uint32_t{static_cast<uint8_t>(bytes[8])};
  const std::string payload = bytes.substr(bytecodeHeaderBytes);
  const size_t beforeSources = payload.find("version1");
  size_t refused = 0;
  for (size_t index = 0; index < beforeSources; ++index) {
    for (const char byte : {'\x01', '\x7F'}) {
      std::string changed = payload;
      changed[index] = byte;
      const Assembly assembly = assemble(sealBytecode(changed, version), "test.ptob", {});
      refused += assembly.ok() ? 0U : 1U;
      CHECK_FALSE((assembly.ok() ? disassemble(assembly.module)
                                 : renderToString(assembly.diagnostics, assembly.module.sources))
                      .empty());
    }
  }
  CHECK(refused > beforeSources / 2);
}

TEST_CASE("options override bytecode, which is then verified again") {
  const std::string bytes = encode(assembleText(".arch a5\ndci"));
  const Module module = assembleText(bytes, {.ranks = 3, .blocks = 2, .sync = SyncMode::Auto});
  CHECK(module.ranks == 3);
  CHECK(module.blocks == 2);
  CHECK(module.kernels.front().sync == SyncMode::Auto);
  CHECK(
      mentions(refusalOf(bytes, {.product = Product{Arch::A2A3}}), "dci is not available on a2a3"));
  CHECK(mentions(refusalOf(bytes, {.defines = {{"N", "1"}}}), "-D cannot change bytecode"));
}

} // namespace ptovm::test
