// A program to assemble, and the options that change how.
#pragma once

#include "assembler/assemble.h"
#include "tools/support/options.h"
#include "tools/support/surroundings.h"

namespace ptovm {

struct ProgramRequest {
  std::string path; ///< As typed; `-` is standard input.
  AssemblyOptions assembly;
};

void addEntryOption(OptionList &options, std::string &entry);
void addAssemblyOptions(OptionList &options, AssemblyOptions &assembly);

/// The request's, with its folders resolved and the standard library found.
AssemblyOptions resolvedAssemblyOptions(const ProgramRequest &request,
                                        const Surroundings &surroundings);

/// The program's bytes.
std::string readProgram(const ProgramRequest &request, const Surroundings &surroundings);

/// Throws a `Refusal` if it has errors; warnings are the caller's to report.
Assembly assembleProgram(const ProgramRequest &request, llvm::StringRef contents,
                         const Surroundings &surroundings);
inline Assembly assembleProgram(const ProgramRequest &request, const Surroundings &surroundings) {
  return assembleProgram(request, readProgram(request, surroundings), surroundings);
}

} // namespace ptovm
