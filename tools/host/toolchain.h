// The steps that turn a host program's files into objects, and those into a program.
#pragma once

#include "assembler/cxx/clang/scratch_files.h"
#include "tools/host/compiler_flags.h"

#include <set>

namespace ptovm {

struct BuildStep {
  std::string product; ///< A temporary file. Empty if the step has failed.
  std::string report;  ///< For standard error: findings, and what Clang has printed.
};

/// Its steps may run on several threads at once.
class Toolchain {
public:
  /// `flags` must outlive it.
  Toolchain(const CompilerFlags &flags, AssemblyOptions options, bool colour);

  /// A file of dependencies, if one is asked for, calls the object `target`.
  BuildStep compile(const CompilerFlags::LinkWord &source, const std::string &target);
  /// `objects` stand for the source files, in their order.
  BuildStep link(llvm::ArrayRef<std::string> objects);

private:
  using Words = std::vector<std::string>;

  /// Adds what Clang prints to the report, and the output file to the words.
  BuildStep run(Words words, llvm::StringRef extension, std::string report = {});
  Words hostWords(const CompilerFlags::LinkWord &source) const;
  Words dependencyWords(const std::string &target) const;
  BuildStep preprocess(const CompilerFlags::LinkWord &source, const Words &more);
  /// It adds the user's files that the kernels are compiled from to `deviceFiles`.
  BuildStep compileWithKernels(const std::string &path, std::string text,
                               std::set<std::string> &deviceFiles);

  const CompilerFlags &flags_;
  AssemblyOptions options_;
  bool colour_;
  std::string clang_;
  cxx::ScratchFiles scratch_;
};

} // namespace ptovm
