// What the targets do with a program, under limits that keep one input short.
#pragma once

#include "assembler/builder/assembly.h"
#include "interp/run/simulation.h"

namespace ptovm::fuzz {

/// They refuse every `.include` before any file is looked for.
AssemblyOptions smallAssemblyOptions();

/// `variant` picks the schedule.
RunOptions smallRunOptions(uint64_t variant);

/// Renders the diagnostics, and disassembles what was accepted.
Assembly assembleInput(llvm::StringRef input);

/// One of the project's own programs, which may use the standard library.
std::optional<Module> assembleTest(llvm::StringRef text);

/// Binds an entry, with a small number for each scalar. Null if there is none that can be bound.
std::shared_ptr<const Program> bindProgram(Module module, uint64_t variant);

/// Runs it under the checker, and renders the findings.
void runModule(Module module, uint64_t variant, Observers observers = {});

/// Throws unless its bytecode loads, and its disassembly assembles to a module that has the same
/// disassembly.
void requireRoundTrip(const Module &module);

} // namespace ptovm::fuzz
