#include "isa/module/disassembler.h"
#include "tests/fuzz/targets/exercise.h"
#include "tests/fuzz/targets/generator.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/unit/support/environment.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/scratch_folder.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>

#include <ostream>
#include <set>

namespace ptovm::test {
namespace {

/// The instructions whose work was completed, or which were issued if they queue none.
struct ReachedOpcodes final : Observer {
  void observe(const Machine &machine, const Event &event) override {
    if (const auto *issued = std::get_if<event::Issued>(&event)) {
      const Opcode opcode = machine.module().code[issued->origin.instruction].opcode;
      if (infoOf(opcode).instructionClass != InstructionClass::Work)
        opcodes.insert(opcode);
    } else if (const auto *done = std::get_if<event::Completed>(&event); done && done->op.work) {
      opcodes.insert(done->op.work->instruction->opcode);
    }
  }

  std::set<Opcode> opcodes;
};

} // namespace

TEST_CASE("fuzz: the inputs that once showed a fault no longer do") {
  size_t replayed = 0;
  for (const fuzz::Target &target : fuzz::allTargets()) {
    const std::string folder = sourcePath("tests/fuzz/regressions/" + target.name.str() + "/");
    for (const std::string &name : namesIn(folder)) {
      INFO(folder, name);
      CHECK_NOTHROW(target.run(contentsOf(folder + name)));
      ++replayed;
    }
  }
  CHECK(replayed > 0);
}

TEST_CASE("fuzz: each target takes the seeds that it makes") {
  for (const fuzz::Target &target : fuzz::allTargets()) {
    INFO(target.name.str());
    size_t seeds = 0;
    for (const std::string &path :
         findGoldenTests({sourcePath("tests/golden/pto"), sourcePath("tests/golden/repl"),
                          sourcePath("tests/golden/cxx")},
                         CxxTests::Include)) {
      INFO(path);
      for (const std::string &seed : target.seedsFrom(contentsOf(path))) {
        CHECK_NOTHROW(target.run(seed));
        ++seeds;
      }
    }
    CHECK(seeds > 0);
  }
}

TEST_CASE("fuzz: generated programs survive disassembly, run, and reach every instruction") {
  const uint64_t perRow = numberInEnvironment("PTOVM_PROGRAMS_PER_ROW", 3);
  ReachedOpcodes reached;
  for (size_t row = 0; row < allOpcodes().size(); ++row) {
    for (uint64_t round = 0; round < perRow; ++round) {
      const uint64_t seed = round * allOpcodes().size() + row;
      // The row's first program has no changes, so that no fault can come before the instruction.
      const std::string choices = fuzz::randomChoices(row, seed);
      const Module module = fuzz::generateProgram(round == 0 ? choices.substr(0, 2) : choices);
      INFO("seed ", seed, ":\n", disassemble(module, Locations::Omit));
      CHECK_NOTHROW(fuzz::requireRoundTrip(module));
      CHECK_NOTHROW(fuzz::runModule(module, seed, &reached));
    }
  }
  for (const OpcodeInfo &row : allOpcodes())
    if (row.instructionClass != InstructionClass::Register)
      CHECK_MESSAGE(reached.opcodes.contains(row.opcode), row.mnemonic.str());
}

TEST_CASE("fuzz: an input cannot include a file") {
  const ScratchFolder folder;
  const Assembly assembly =
      fuzz::assembleInput(".include \"" + folder.write("inner.pto", ".equ N = 1\n") + "\"\n");
  CHECK_FALSE(assembly.ok());
  CHECK(assembly.module.sources.files.size() == 1);
}

} // namespace ptovm::test
