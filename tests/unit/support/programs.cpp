#include "tests/unit/support/programs.h"

#include "assembler/text/operand_query.h"
#include "isa/diag/render.h"
#include "tools/cli/data_folders.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {

Module assembleText(llvm::StringRef source, AssemblyOptions options) {
  options.includeFolders.push_back(standardLibraryFolder());
  Assembly assembly = assemble(source, "test.pto", options);
  if (!assembly.ok())
    FAIL(renderToString(assembly.diagnostics, assembly.module.sources));
  return std::move(assembly.module);
}

std::shared_ptr<const Program> compileText(llvm::StringRef source, AssemblyOptions options) {
  return std::make_shared<const Program>(assembleText(source, std::move(options)));
}

Simulation runProgram(std::shared_ptr<const Program> program, const RunOptions &options) {
  Simulation simulation(std::move(program), options);
  simulation.run();
  return simulation;
}

Simulation runText(llvm::StringRef source, const RunOptions &options) {
  return runProgram(compileText(source), options);
}

std::vector<Scalar> elementsOf(const Simulation &simulation, llvm::StringRef operand) {
  const Machine &machine = simulation.machine();
  return readElements(machine, llvm::cantFail(parseShownTensor(machine.module(), operand)));
}

std::string renderFindings(const Simulation &simulation) {
  return renderToString(simulation.findings(), simulation.machine().module().sources);
}

} // namespace ptovm::test
