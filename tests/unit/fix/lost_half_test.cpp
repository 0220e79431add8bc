// Takes each set and each wait out of each correct program in programs/, one at a time.
#include "interp/explore/workers.h"
#include "isa/diag/own_file.h"
#include "isa/module/disassembler.h"
#include "isa/module/sync_steps.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tools/golden/golden_file.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include <map>

namespace ptovm::test {
namespace {

struct LostHalf {
  std::string name;
  std::string source;
  std::string folder;
  std::vector<std::string> options;
  std::string rightOutput;
  bool isPipeFlag = false;
};

std::string textOfHalf(const Module &module, const Instruction &half) {
  std::vector<std::string> operands;
  operands.reserve(half.operands.size());
  for (const Operand &operand : half.operands)
    operands.push_back(formatOperand(module, operand));
  return formatText("    {} {}", infoOf(half.opcode).mnemonic, llvm::join(operands, ", "));
}

/// A line such as `handover` holds both halves of a pair, and loses each in turn. One that works on
/// tiles as well is the library's business.
void addLostHalves(const LostHalf &whole, const Module &module, std::vector<LostHalf> &halves) {
  std::map<LocationId, std::vector<const Instruction *>> statements;
  for (const Instruction &instruction : module.code)
    if (idOperandOf(instruction))
      statements[inOwnFile(module.sources, instruction.location)].push_back(&instruction);
  for (const Instruction &instruction : module.code)
    for (const Operand &operand : instruction.operands)
      if (std::holds_alternative<TileRef>(operand))
        statements.erase(inOwnFile(module.sources, instruction.location));
  std::map<uint32_t, std::vector<const Instruction *>> byLine;
  for (const auto &[location, instructions] : statements)
    byLine.try_emplace(module.sources.locations[location].line, instructions);

  for (const auto &[line, instructions] : byLine)
    for (const Instruction *lost : instructions) {
      std::vector<std::string> left;
      for (const Instruction *other : instructions)
        if (other != lost)
          left.push_back(textOfHalf(module, *other));
      const auto pieces = llvm::split(whole.source, '\n');
      std::vector<std::string> lines(pieces.begin(), pieces.end());
      lines[line - 1] = llvm::join(left, "\n");
      LostHalf &half = halves.emplace_back(whole);
      half.name += formatText(":{} without {}", line, textOfHalf(module, *lost).substr(4));
      half.isPipeFlag = lost->opcode == Opcode::SetFlag || lost->opcode == Opcode::WaitFlag;
      half.source = llvm::join(lines, "\n");
    }
}

std::vector<LostHalf> findLostHalves() {
  std::vector<LostHalf> halves;
  for (const std::string &path : findGoldenTests({sourcePath("programs")})) {
    LostHalf whole{path, contentsOf(path), llvm::sys::path::parent_path(path).str()};
    std::vector<GoldenFile::Invocation> invocations = GoldenFile(whole.source).invocations();
    if (invocations.empty())
      invocations.push_back({"run"});
    const std::vector<Module> modules = modulesOfGoldenTest(whole.source, whole.folder);
    for (const auto [invocation, module] : llvm::zip_equal(invocations, modules)) {
      if (invocation.command != "run" || !module.expectedFindings.empty())
        continue;
      whole.options = invocation.options;
      whole.rightOutput = runOnSource("run", whole.source, whole.options, whole.folder).out;
      addLostHalves(whole, module, halves);
      break;
    }
  }
  return halves;
}

struct Mending {
  std::string report; ///< The JSON of the faulty program's run.
  std::string failure;
  ptrdiff_t addedLines = 0;
};

Mending mend(const LostHalf &half) {
  const auto ptovm = [&](const char *command, const std::string &source,
                         std::vector<std::string> options) {
    for (size_t word = 0; word < half.options.size(); ++word)
      if (half.options[word] == "--show" && llvm::StringRef(command) == "fix")
        ++word;
      else
        options.push_back(half.options[word]);
    return runOnSource(command, source, std::move(options), half.folder);
  };
  Mending mending{ptovm("run", half.source, {"--json"}).out};
  const CommandResult fixed = ptovm("fix", half.source, {"-o", "-"});
  mending.addedLines = llvm::count(fixed.out, '\n') - llvm::count(half.source, '\n');
  const CommandResult run = fixed.status == 0 ? ptovm("run", fixed.out, {}) : fixed;
  if (run.status != 0 || run.out != half.rightOutput)
    mending.failure = run.out + run.err;
  return mending;
}

/// Whether the first finding says what to insert, and every other error follows from it.
bool hasOneCause(const std::string &report) {
  const llvm::json::Object json = CommandResult{.out = report}.json();
  const llvm::json::Array &findings = *json.getArray("findings");
  return !findings.empty() && findings[0].getAsObject()->getString("help")->starts_with("insert") &&
         llvm::all_of(llvm::drop_begin(findings), [](const llvm::json::Value &finding) {
           return finding.getAsObject()->getInteger("cause") == 0;
         });
}

TEST_CASE("lost halves: run names each one of programs/, and fix restores it") {
  const std::vector<LostHalf> halves = findLostHalves();
  std::vector<Mending> mendings(halves.size());
  Workers(llvm::hardware_concurrency().compute_thread_count())
      .run(halves.size(), [&](size_t index) { mendings[index] = mend(halves[index]); });

  size_t neverRun = 0;
  size_t mended = 0;
  size_t byOneLine = 0;
  size_t explained = 0;
  for (const auto [half, mending] : llvm::zip_equal(halves, mendings)) {
    INFO(half.name);
    if (llvm::StringRef(mending.report).contains(R"("findings":[])")) {
      ++neverRun;
      continue;
    }
    const bool isExplained = hasOneCause(mending.report);
    // Nothing shows where a cross-core signal stood if it ran only in some rounds.
    if (half.isPipeFlag) {
      CHECK(mending.failure == "");
      CHECK_MESSAGE(isExplained, mending.report);
      // Only a loop's first or last tokens take more than one: a line for each slot.
      CHECK(mending.addedLines <= 2);
    }
    mended += mending.failure.empty() ? 1U : 0U;
    byOneLine += mending.failure.empty() && mending.addedLines == 1 ? 1U : 0U;
    explained += isExplained ? 1U : 0U;
  }
  const size_t faulty = halves.size() - neverRun;
  MESSAGE(formatText("{} lost halves: {} reported as one cause, {} mended, {} of them by one line",
                     faulty, explained, mended, byOneLine));
  CHECK(faulty > 200);
  CHECK(20 * neverRun < faulty);
  CHECK(100 * mended >= 95 * faulty);
}

} // namespace
} // namespace ptovm::test
