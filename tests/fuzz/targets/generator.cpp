#include "tests/fuzz/targets/generator.h"

#include "interp/io/files.h"
#include "interp/state/random.h"
#include "isa/module/event_pipes.h"
#include "isa/verify/verifier.h"
#include "tests/fuzz/targets/exercise.h"
#include "tests/fuzz/targets/mutator.h"
#include "tools/golden/golden_suite.h"
#include "tools/manual/reference.h"
#include "tools/session/data_folders.h"

#include <map>
#include <stdexcept>

namespace ptovm::fuzz {
namespace {

/// `MNEMONIC.pto`, then each `MNEMONIC-CASE.pto`, as far as they assemble and use the row.
std::vector<Module> assembleTestsOf(const OpcodeInfo &row) {
  static const InstructionExamples examples(instructionExamplesFolder());
  static const std::vector<std::string> paths = findGoldenTests({instructionExamplesFolder()});
  const std::string example = examples.pathOf(row);
  const std::string casePrefix = llvm::StringRef(example).rsplit('.').first.str() + "-";
  std::vector<Module> modules;
  for (const std::string &path : paths) {
    if (path != example && !path.starts_with(casePrefix))
      continue;
    std::optional<Module> module =
        assembleTest(readFile(path, ResourceLimits().sourceBytes)->getBuffer());
    if (!module || std::ranges::count(module->code, row.opcode, &Instruction::opcode) == 0)
      continue;
    module->expectations.clear();
    modules.insert(path == example ? modules.begin() : modules.end(), std::move(*module));
  }
  if (modules.empty())
    throw std::logic_error("no golden test to start from for " + row.mnemonic.str());
  return modules;
}

const std::vector<Module> &testsOf(const OpcodeInfo &row) {
  static std::map<Opcode, std::vector<Module>> known;
  if (!known.contains(row.opcode))
    known.emplace(row.opcode, assembleTestsOf(row));
  return known.at(row.opcode);
}

} // namespace

Module generateProgram(llvm::StringRef choices) {
  constexpr size_t mostChanges = 24;
  Choices source(choices);
  const size_t high = source.below(256);
  const OpcodeInfo &row = allOpcodes()[(high * 256 + source.below(256)) % allOpcodes().size()];
  Module module = source.among(testsOf(row));
  for (size_t change = 0; change < mostChanges && !source.isSpent(); ++change) {
    Module changed = module;
    mutate(changed, row.opcode, source);
    if (verify(changed).empty() && findForeignEvents(changed).empty())
      module = std::move(changed);
  }
  return module;
}

std::string randomChoices(size_t row, uint64_t seed) {
  Random random(seed);
  std::string choices = {static_cast<char>(row / 256), static_cast<char>(row % 256)};
  for (uint64_t left = 2 + random.below(40); left > 0; --left)
    choices += static_cast<char>(random.next());
  return choices;
}

} // namespace ptovm::fuzz
