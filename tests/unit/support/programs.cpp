#include "tests/unit/support/programs.h"

#include "assembler/text/operand_query.h"
#include "interp/run/elements.h"
#include "isa/diag/render.h"
#include "tools/cli/command.h"
#include "tools/golden/golden_file.h"
#include "tools/session/data_folders.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <ostream>
#include <set>

namespace ptovm::test {

Module assembleText(llvm::StringRef source, AssemblyOptions options) {
  options.standardLibrary = standardLibraryFolder();
  Assembly assembly = assemble(source, "test.pto", options);
  if (!assembly.ok())
    FAIL(renderToString(assembly.diagnostics, assembly.module.sources));
  return std::move(assembly.module);
}

std::shared_ptr<const Program> compileText(llvm::StringRef source, AssemblyOptions options) {
  return std::make_shared<const Program>(assembleText(source, std::move(options)));
}

std::string refusalOf(llvm::StringRef source, const AssemblyOptions &options,
                      llvm::StringRef path) {
  const Assembly assembly = assemble(source, path, options);
  return renderToString(assembly.diagnostics, assembly.module.sources);
}

std::vector<Module> modulesOfGoldenTest(const std::string &source, const std::string &folder,
                                        const std::string &cxxFile) {
  std::vector<GoldenFile::Invocation> invocations =
      GoldenFile(source, !cxxFile.empty()).invocations();
  if (invocations.empty())
    invocations.push_back({"run"});
  if (!cxxFile.empty())
    invocations.resize(1);
  std::vector<Module> modules;
  for (const GoldenFile::Invocation &invocation : invocations) {
    Console console{llvm::nulls(), llvm::nulls(), source, folder};
    console.onAssembled = [&](const Assembly &assembly) {
      if (assembly.ok())
        modules.push_back(assembly.module);
      throw Refusal({}, {});
    };
    std::vector<std::string> words = {invocation.command == "explore" ? "explore" : "run",
                                      cxxFile.empty() ? "-" : cxxFile};
    llvm::append_range(words, invocation.options);
    runCommandLine(words, console);
  }
  return modules;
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

std::string errorCodesOf(const Diagnostics &findings) {
  std::set<llvm::StringRef> names;
  for (const Diagnostic &finding : findings)
    if (finding.isError())
      names.insert(infoOf(finding.code).name);
  return llvm::join(names, " ");
}

} // namespace ptovm::test
