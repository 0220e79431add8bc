// The program argument, and the options that change how it is assembled.
#pragma once

#include "assembler/assemble.h"
#include "tools/cli/command.h"

namespace ptovm {

struct ProgramFlags {
  enum class Presence : uint8_t { Required, Optional };

  std::string path; ///< As typed. `-` is standard input; empty if it was optional and left out.
  AssemblyOptions assembly;

  void declare(OptionList &options, Presence presence = Presence::Required);

  /// `assembly`, with its folders resolved and the standard library after them.
  AssemblyOptions assemblyOptions(const Console &console) const;
  /// The name that messages give the program.
  std::string sourceName(const Console &console) const;
  /// The program's bytes.
  std::string read(const Console &console) const;
  /// Reads and assembles it. Throws a `Refusal` if it has errors; warnings are the caller's to
  /// report.
  Assembly load(const Console &console) const { return load(console, read(console)); }
  Assembly load(const Console &console, llvm::StringRef contents) const;

private:
  void applyLimit(llvm::StringRef assignment);
};

} // namespace ptovm
