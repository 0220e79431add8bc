#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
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
  CHECK((encode(module) == bytes));
  const CommandResult run = runPtovm({"run", sourcePath("tests/bytecode/version1.ptob")});
  CHECK(run.status == 0);
  CHECK(mentions(run.out, "rank 1 has 2.5"));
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
  newer[8] = 2;
  CHECK(mentions(refusalOf(newer), "version 2, newer than version 1"));
}

TEST_CASE("damage behind a right checksum is refused, or leaves a module that can be printed") {
  const std::string payload = bytecodeFixture("version1.ptob").substr(bytecodeHeaderBytes);
  const size_t beforeSources = payload.find("version1.pto");
  size_t refused = 0;
  for (size_t index = 0; index < beforeSources; ++index) {
    for (const char byte : {'\x01', '\x7F'}) {
      std::string changed = payload;
      changed[index] = byte;
      const Assembly assembly = assemble(sealBytecode(changed), "test.ptob", {});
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
  CHECK(mentions(refusalOf(bytes, {.arch = Arch::A2A3}), "dci is not available on a2a3"));
  CHECK(mentions(refusalOf(bytes, {.defines = {{"N", "1"}}}), "-D cannot change bytecode"));
}

} // namespace ptovm::test
