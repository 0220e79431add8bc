// Assembles and runs programs given as text.
#pragma once

#include "assembler/assemble.h"
#include "interp/run/simulation.h"

namespace ptovm::test {

/// With the standard library in reach. An assembly error fails the test, and is shown.
Module assembleText(llvm::StringRef source, AssemblyOptions options = {});
std::shared_ptr<const Program> compileText(llvm::StringRef source, AssemblyOptions options = {});

/// The errors and warnings of assembling it, as they are printed.
std::string refusalOf(llvm::StringRef source, const AssemblyOptions &options = {},
                      llvm::StringRef path = "test.pto");

/// What each command of a golden test assembles, if it can. Nothing is run.
/// C++ is read from `cxxFile`, and gives only its first, since Clang takes time.
std::vector<Module> modulesOfGoldenTest(const std::string &source, const std::string &folder = {},
                                        const std::string &cxxFile = {});

/// Seed 0 stands for the lazy schedule, so that one loop covers both kinds.
inline ScheduleSpec lazyOrSeeded(uint64_t seed) {
  return {seed == 0 ? ScheduleSpec::Kind::Lazy : ScheduleSpec::Kind::Seeded, seed};
}

/// Runs it to its end.
Simulation runProgram(std::shared_ptr<const Program> program, const RunOptions &options = {});
Simulation runText(llvm::StringRef source, const RunOptions &options = {});

/// The elements of an operand such as `out[0:4]@1`.
std::vector<Scalar> elementsOf(const Simulation &simulation, llvm::StringRef operand);

/// The findings as `ptovm run` prints them.
std::string renderFindings(const Simulation &simulation);

/// The distinct codes of the errors, sorted, with a space between them.
std::string errorCodesOf(const Diagnostics &findings);

} // namespace ptovm::test
